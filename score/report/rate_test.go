package report

import (
	"fmt"
	"testing"
)

func TestWilsonMatchesKnownValues(t *testing.T) {
	for _, test := range []struct {
		hits, of int
		want     string
	}{
		{0, 10, "0.0000 0.2775"},
		{10, 10, "0.7225 1.0000"},
		{5, 10, "0.2366 0.7634"},
		{81, 263, "0.2553 0.3662"},
		{15, 148, "0.0624 0.1605"},
		{0, 20, "0.0000 0.1611"},
		{1, 29, "0.0061 0.1718"},
	} {
		low, high := wilson(test.hits, test.of)
		if got := fmt.Sprintf("%.4f %.4f", low, high); got != test.want {
			t.Errorf("%d of %d: got %s, want %s", test.hits, test.of, got, test.want)
		}
	}
}
