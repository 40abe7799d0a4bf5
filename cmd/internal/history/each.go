package history

import (
	"iter"
	"runtime"
	"sync"
)

// A Result is what reading one item gave.
type Result[V any] struct {
	Value V
	Err   error
}

// Each reads items on several cores, and yields them in order. It is only a few ahead, so that few are in memory.
func Each[T, V any](items []T, read func(T) (V, error)) iter.Seq2[T, Result[V]] {
	return func(yield func(T, Result[V]) bool) {
		const mostWorkers, ahead = 4, 8
		lanes := make([]chan Result[V], min(runtime.GOMAXPROCS(0), mostWorkers))
		stop := make(chan struct{})
		var workers sync.WaitGroup
		defer workers.Wait()
		defer close(stop)
		for lane := range lanes {
			lanes[lane] = make(chan Result[V], ahead)
			workers.Go(func() {
				for i := lane; i < len(items); i += len(lanes) {
					value, err := read(items[i])
					select {
					case lanes[lane] <- Result[V]{value, err}:
					case <-stop:
						return
					}
				}
			})
		}
		for i, item := range items {
			if !yield(item, <-lanes[i%len(lanes)]) {
				return
			}
		}
	}
}
