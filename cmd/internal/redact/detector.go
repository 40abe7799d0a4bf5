package redact

import "slices"

// A Detector watches a stream for known token shapes. It parses nothing, so it
// takes any format and is cheap enough for every export. The zero value is ready.
type Detector struct {
	window []byte
	from   int // tokens that start before this in window were seen already
	kinds  []string
}

const (
	detectorBatch   = 256 << 10
	detectorOverlap = 8 << 10 // enough of any token to know it
	detectorContext = 16      // enough to know whether it starts a word
)

// Write implements io.Writer. It never fails.
func (d *Detector) Write(p []byte) (int, error) {
	for part := range slices.Chunk(p, detectorBatch) {
		if d.window = append(d.window, part...); len(d.window) >= detectorBatch {
			d.scan(len(d.window) - detectorOverlap)
			d.window = append(d.window[:0], d.window[len(d.window)-detectorOverlap-detectorContext:]...)
			d.from = detectorContext
		}
	}
	return len(p), nil
}

// Kinds names what has been written so far, as in "a GitHub token".
func (d *Detector) Kinds() []string {
	d.scan(len(d.window))
	return d.kinds
}

func (d *Detector) scan(to int) {
	for token, kind := range knownShapes(d.window) {
		if token.start >= d.from && token.start < to && !slices.Contains(d.kinds, kind) {
			d.kinds = append(d.kinds, kind)
		}
	}
}
