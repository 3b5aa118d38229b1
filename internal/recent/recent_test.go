package recent

import "testing"

func TestKeepsWhatIsUsedWithinBudget(t *testing.T) {
	const budget, weight, favourite = 100, 10, 0
	c := New[uint64](budget)
	for key := range uint64(1000) {
		c.Put(key, key+1, weight)
		if v, found := c.Get(favourite); !found || v != favourite+1 {
			t.Fatalf("a value in constant use is gone after %d others", key)
		}
		if held := (len(c.young) + len(c.old)) * weight; held > budget {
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
