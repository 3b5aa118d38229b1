package recent

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestKeepsWhatIsUsedWithinBudget(t *testing.T) {
	const budget, weight, favourite = 100, 10, 0
	c := New[uint64](budget)
	for key := range uint64(1000) {
		c.Put(key, key+1, weight)
		if v, found := c.Get(favourite); !found || v != favourite+1 {
			t.Fatalf("a value in constant use is gone after %d others", key)
		}
		if held := len(c.entries) * weight; held > budget {
			t.Fatalf("%d bytes are held", held)
		}
	}
	if _, found := c.Get(1); found {
		t.Error("an old value is still held")
	}
	c.Put(2, 2, budget)
	if _, found := c.Get(2); found {
		t.Error("a value as large as the budget is held")
	}
}

func TestPinnedValuesPassTheBudgetOnlyWhileInUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewElastic[int](100, 1000)
		c.Put(1, 1, 40)
		c.Pin(1)
		c.Put(2, 2, 500)
		c.Put(3, 3, 40)
		if c.Used() != 580 {
			t.Errorf("%d bytes are held, want all three values", c.Used())
		}
		c.Put(4, 4, 600)
		if c.Used() > 1000 {
			t.Errorf("%d bytes are past the ceiling", c.Used())
		}
		time.Sleep(3 * pinTime)
		if c.Used() > 100 {
			t.Errorf("an idle cache holds %d bytes", c.Used())
		}
	})
}

func TestCallersShareALoadAndOutliveItsCancellation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := New[int](100)
		first, cancel := context.WithCancel(t.Context())
		go c.Load(first, 1, func() (int, int, error) { //nolint:errcheck // the others' results are the test
			<-first.Done()
			return 0, 0, first.Err()
		})
		synctest.Wait()
		var loads atomic.Int32
		var others sync.WaitGroup
		for range 5 {
			others.Go(func() {
				value, err := c.Load(t.Context(), 1, func() (int, int, error) { return int(loads.Add(1)), 1, nil })
				if value != 1 || err != nil {
					t.Errorf("got %d, %v", value, err)
				}
			})
		}
		synctest.Wait()
		cancel()
		others.Wait()
	})
}
