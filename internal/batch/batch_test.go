package batch

import (
	"errors"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
)

// held is a queue whose flushes each wait to be told their result.
type held struct {
	*Queue[int]
	started          chan []int
	proceed, results chan error
}

func hold(maxFlushes int) held {
	h := held{started: make(chan []int, 10), proceed: make(chan error), results: make(chan error, 1000)}
	h.Queue = NewQueue(maxFlushes, func(items []int) error {
		h.started <- items
		return <-h.proceed
	})
	return h
}

// arrive makes calls one after another, and returns the size of each flush that they started.
func (h held) arrive(calls int) (sizes []int) {
	for item := range calls {
		go func() { h.results <- h.Do(item) }()
		synctest.Wait()
	}
	for len(h.started) > 0 {
		sizes = append(sizes, len(<-h.started))
	}
	return sizes
}

func TestCallsThatArriveDuringAFlushShareTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue := hold(1)
		require.Equal(t, []int{1}, queue.arrive(1), "a lone caller does not wait")
		require.Empty(t, queue.arrive(3*fullGroup))
		queue.proceed <- nil
		require.NoError(t, <-queue.results)

		require.Len(t, <-queue.started, 3*fullGroup)
		full := errors.New("disk full")
		queue.proceed <- full
		for range 3 * fullGroup {
			require.Equal(t, full, <-queue.results)
		}
	})
}

func TestFullGroupsOverlapUpToTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue := hold(3)
		require.Equal(t, []int{1, fullGroup, fullGroup}, queue.arrive(1+5*fullGroup))
		queue.proceed <- nil
		require.Len(t, <-queue.started, 3*fullGroup)

		require.Empty(t, queue.arrive(1))
		close(queue.proceed)
		require.Len(t, <-queue.started, 1)
	})
}
