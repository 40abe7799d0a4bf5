package cmdline

import (
	"errors"
	"strings"
	"time"

	"github.com/docker/go-units"
)

// A Keep is a flag's value that bounds the store by age, by size, or, if it is given twice, by both. 0 is no bound.
type Keep struct {
	Age  time.Duration
	Size int64
}

func (*Keep) String() string { return "" }

// Set reads an age such as 30d, or a size such as 2GB or 500MiB.
func (k *Keep) Set(text string) error {
	unclear := errors.New("give an age such as 30d, 12h or 90min, or a size such as 2GB or 500MB")
	lower := strings.ToLower(text)
	if !strings.HasSuffix(lower, "b") {
		cutoff, err := ParseCutoff("--keep", text)
		k.Age = time.Since(cutoff).Round(time.Second)
		// A config would hold a date for good, and so bound nothing.
		if err != nil || cutoff.IsZero() || k.Age <= 0 || strings.ContainsAny(text, "-:") {
			return unclear
		}
		return nil
	}
	parse := units.FromHumanSize
	if strings.HasSuffix(lower, "ib") {
		parse = units.RAMInBytes
	}
	size, err := parse(text)
	if err != nil || size <= 0 {
		return unclear
	}
	k.Size = size
	return nil
}
