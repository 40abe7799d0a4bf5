package cmdline

import (
	"testing"
	"time"
)

func TestKeep(t *testing.T) {
	for text, want := range map[string]Keep{
		"30d": {Age: 720 * time.Hour}, "90min": {Age: 90 * time.Minute}, "2GB": {Size: 2e9}, "1.5gb": {Size: 15e8}, "500MiB": {Size: 500 << 20},
		"": {}, "30": {}, "6m": {}, "500M": {}, "0d": {}, "0B": {}, "-1GB": {}, "2020-01-31": {}, "00:01": {}, "GB": {},
	} {
		var got Keep
		if err := got.Set(text); (err != nil) != (want == Keep{}) || err == nil && got != want {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}
