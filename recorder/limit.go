package recorder

import "fmt"

// Limit makes Frames fail once the recording holds that many frames or bytes, so
// that a flood cannot fill the disk. Facts can still be added, to say so.
func (w *Writer) Limit(frames, bytes int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.maxFrames, w.maxBytes = frames, bytes
}

func (w *Writer) checkLimit() error {
	if w.maxFrames == 0 || w.frames < w.maxFrames && w.committed < w.maxBytes {
		return nil
	}
	return fmt.Errorf("the recording is full, at its limit of %d frames or %d MiB; stop what floods it, such as a log on the server's stdout",
		w.maxFrames, w.maxBytes>>20)
}
