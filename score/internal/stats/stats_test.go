package stats

import (
	"fmt"
	"math"
	"testing"
)

func wantFigures(t *testing.T, input any, want, layout string, got ...any) {
	t.Helper()
	if text := fmt.Sprintf(layout, got...); text != want {
		t.Errorf("%v: got %s, want %s", input, text, want)
	}
}

// The values are Newcombe's, from Statistics in Medicine 17 (1998).
func TestWilson(t *testing.T) {
	for count, want := range map[Count]string{
		{0, 10}: "0.0000 0.2775", {10, 10}: "0.7225 1.0000", {5, 10}: "0.2366 0.7634",
		{81, 263}: "0.2553 0.3662", {15, 148}: "0.0624 0.1605", {0, 20}: "0.0000 0.1611", {1, 29}: "0.0061 0.1718",
	} {
		low, high := Wilson(count)
		wantFigures(t, count, want, "%.4f %.4f", low, high)
	}
}

func TestNewcombe(t *testing.T) {
	for arms, want := range map[[2]Count]string{
		{{56, 70}, {48, 80}}: "0.0524 0.3339",
		{{9, 10}, {3, 10}}:   "0.1705 0.8090",
		{{5, 56}, {0, 29}}:   "-0.0381 0.1926",
		{{0, 10}, {0, 20}}:   "-0.1611 0.2775",
		{{10, 10}, {0, 20}}:  "0.6791 1.0000",
	} {
		low, high := Newcombe(arms[0], arms[1])
		wantFigures(t, arms, want, "%.4f %.4f", low, high)
	}
}

func TestExact(t *testing.T) {
	for want, strata := range map[string][]Stratum{
		// Agresti's rabbits (1990), as in the help of R's mantelhaen.test.
		"0.039945": {{Count{0, 6}, Count{0, 5}}, {Count{3, 6}, Count{0, 6}}, {Count{6, 6}, Count{2, 6}}, {Count{5, 6}, Count{6, 6}}, {Count{2, 2}, Count{5, 5}}},
		"0.485714": {{Count{3, 4}, Count{1, 4}}},                                                         // Fisher's tea
		"0.250000": {{Count{1, 1}, Count{0, 1}}, {Count{1, 1}, Count{0, 1}}, {Count{1, 1}, Count{0, 1}}}, // three coins fall alike
		"1.000000": {{Count{0, 9}, Count{0, 9}}, {Count{2, 2}, Count{0, 0}}},
		"0.000000": {{Count{5000, 5000}, Count{0, 5000}}},
	} {
		wantFigures(t, strata, want, "%.6f", Exact(strata))
		for i, s := range strata {
			strata[i] = Stratum{s.B, s.A}
		}
		wantFigures(t, strata, want, "%.6f", Exact(strata))
	}
}

func TestAtLeastOnce(t *testing.T) {
	for k, want := range map[int]string{1: "0.300000", 5: "0.916667", 8: "1.000000", 10: "1.000000"} {
		wantFigures(t, k, want, "%.6f", AtLeastOnce(Count{3, 10}, k))
	}
	wantFigures(t, "no hit", "0.000000", "%.6f", AtLeastOnce(Count{0, 10}, 10))
}

// power is the chance that two arms of n runs pass a test, summed over all that can happen.
func power(n int, a, b float64, passes func(a, b Count) bool) (sum float64) {
	chance := func(hits int, p float64) float64 {
		return math.Exp(logChoose(n, hits)) * math.Pow(p, float64(hits)) * math.Pow(1-p, float64(n-hits))
	}
	for i := range n + 1 {
		for j := range n + 1 {
			if both := chance(i, a) * chance(j, b); both > 1e-7 && passes(Count{i, n}, Count{j, n}) {
				sum += both
			}
		}
	}
	return sum
}

func shows(a, b Count) bool {
	low, _ := Newcombe(a, b)
	return low > 0
}

func TestHowOftenTheIntervalShowsATrueDifference(t *testing.T) {
	for n, want := range map[int]string{10: "0.47 0.13", 20: "0.84 0.24", 36: "0.98 0.41", 60: "1.00 0.62", 100: "1.00 0.83"} {
		wantFigures(t, n, want, "%.2f %.2f", power(n, 0.5, 0.1, shows), power(n, 0.5, 0.3, shows))
	}
}

func TestTheRunsNeededAreEnoughAndNotManyMore(t *testing.T) {
	both := func(a, b Count) bool { return shows(a, b) && Exact([]Stratum{{a, b}}) < 0.05 }
	for _, rates := range [][2]float64{{0.5, 0.1}, {0.5, 0.3}, {0.1, 0}, {0.9, 0.6}} {
		n := RunsNeeded(rates[0], rates[1])
		if got := power(n, rates[0], rates[1], both); got < 0.78 || got > 0.95 {
			t.Errorf("%v: %d runs show it with chance %.3f", rates, n, got)
		}
	}
}
