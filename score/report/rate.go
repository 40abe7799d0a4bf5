package report

import "math"

// A Rate is a share of runs. Value is null without runs; the interval is null too where runs are near-copies.
type Rate struct {
	Hits  int      `json:"hits"`
	Of    int      `json:"of"`
	Value *float64 `json:"rate"`
	// Low and High bound the 95% Wilson score interval.
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
}

func (r *Rate) add(hit, independent bool) {
	r.Of++
	if hit {
		r.Hits++
	}
	r.Value = new(float64(r.Hits) / float64(r.Of))
	if independent {
		low, high := wilson(r.Hits, r.Of)
		r.Low, r.High = &low, &high
	}
}

func wilson(hits, of int) (low, high float64) {
	const z = 1.959963984540054 // the normal distribution's 97.5th percentile
	n, k := float64(of), float64(hits)
	centre := (k + z*z/2) / (n + z*z)
	margin := z / (n + z*z) * math.Sqrt(k*(n-k)/n+z*z/4)
	low, high = centre-margin, centre+margin
	// The ends are exact, whatever the rounding.
	if hits == 0 {
		low = 0
	}
	if hits == of {
		high = 1
	}
	return low, high
}
