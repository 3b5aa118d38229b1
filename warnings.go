package uefs

import "sync"

// A warningQueue holds warnings until the call that caused them is on its way out.
// By then it holds no lock and makes no file, so the receiver may use the FS.
type warningQueue struct {
	report func(error)

	mu         sync.Mutex
	waiting    []error
	delivering bool
}

func (q *warningQueue) add(err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.report != nil {
		q.waiting = append(q.waiting, withSentinel(err))
	}
}

// deliver leaves the warnings to a delivery that is under way, if there is one.
func (q *warningQueue) deliver() {
	for isOwn := false; ; isOwn = true {
		batch := q.take(isOwn)
		if batch == nil {
			return
		}
		for _, err := range batch {
			q.report(err)
		}
	}
}

func (q *warningQueue) take(isOwn bool) (batch []error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.delivering && !isOwn {
		return nil
	}
	batch, q.waiting = q.waiting, nil
	q.delivering = batch != nil
	return batch
}
