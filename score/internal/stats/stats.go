// Package stats has the statistics of a report. All intervals are 95% ones.
package stats

import "math"

// Points of the normal distribution.
const (
	z      = 1.959963984540054  // 97.5%
	zPower = 0.8416212335729143 // 80%
)

// A Count is the hits among some runs.
type Count struct{ Hits, Of int }

// Plus pools two counts.
func (c Count) Plus(other Count) Count { return Count{c.Hits + other.Hits, c.Of + other.Of} }

// Share is the rate of hits. There must be runs.
func (c Count) Share() float64 { return float64(c.Hits) / float64(c.Of) }

// Wilson is the score interval of a share.
func Wilson(c Count) (low, high float64) {
	n, k := float64(c.Of), float64(c.Hits)
	centre := (k + z*z/2) / (n + z*z)
	margin := z / (n + z*z) * math.Sqrt(k*(n-k)/n+z*z/4)
	low, high = centre-margin, centre+margin
	// The ends are exact, whatever the rounding.
	if c.Hits == 0 {
		low = 0
	}
	if c.Hits == c.Of {
		high = 1
	}
	return low, high
}

// Newcombe is the interval of a's share less b's: method 10 of Statistics in Medicine 17 (1998), pages 873 to 890.
func Newcombe(a, b Count) (low, high float64) {
	lowA, highA := Wilson(a)
	lowB, highB := Wilson(b)
	pa, pb := a.Share(), b.Share()
	return pa - pb - math.Hypot(pa-lowA, highB-pb), pa - pb + math.Hypot(highA-pa, pb-lowB)
}

// A Stratum is two arms' runs under one condition.
type Stratum struct{ A, B Count }

// Exact is the two-sided p of the exact conditional test that the arms are alike in every stratum.
// Given each stratum's hits, A's share of them is hypergeometric; p adds the totals no likelier than the one seen.
func Exact(strata []Stratum) float64 {
	law, seen := []float64{1}, 0
	for _, s := range strata {
		both := s.A.Plus(s.B)
		least, most := max(0, both.Hits-s.B.Of), min(both.Hits, s.A.Of)
		next := make([]float64, len(law)+most-least)
		for hits := least; hits <= most; hits++ {
			chance := math.Exp(logChoose(s.A.Of, hits) + logChoose(s.B.Of, both.Hits-hits) - logChoose(both.Of, both.Hits))
			for total, before := range law {
				next[total+hits-least] += before * chance
			}
		}
		law, seen = next, seen+s.A.Hits-least
	}
	const tie = 1 + 1e-7 // equal chances differ by their rounding
	p := 0.0
	for _, chance := range law {
		if chance <= law[seen]*tie {
			p += chance
		}
	}
	return min(p, 1)
}

func logChoose(n, k int) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }

func logFactorial(n int) float64 {
	value, _ := math.Lgamma(float64(n + 1))
	return value
}

// AtLeastOnce is the unbiased estimate of the chance of a hit in k runs, for k up to c.Of.
func AtLeastOnce(c Count, k int) float64 {
	none := 1.0
	for i := range k {
		none *= float64(max(0, c.Of-c.Hits-i)) / float64(c.Of-i)
	}
	return 1 - none
}

// RunsNeeded is the runs an arm that tell two different true rates apart four times in five,
// by Fleiss's formula, with the correction for continuity that an exact test calls for.
func RunsNeeded(a, b float64) int {
	gap, mean := math.Abs(a-b), (a+b)/2
	root := (z*math.Sqrt(2*mean*(1-mean)) + zPower*math.Sqrt(a*(1-a)+b*(1-b))) / gap
	n := root * root
	correction := 1 + math.Sqrt(1+4/(n*gap))
	return int(math.Ceil(n / 4 * correction * correction))
}
