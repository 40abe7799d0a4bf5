package cmdline

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
)

// CommaList flattens the values of a flag that repeats and takes commas, dropping repeats.
func CommaList(values []string) (items []string) {
	for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
		item = strings.TrimSpace(item)
		if item != "" && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// Choice adds a flag that sets word to one of some words. It is def, which may be "", until then.
func Choice(flags *ff.FlagSet, word *string, name, def, usage string, words ...string) {
	*word = def
	_, _ = flags.AddFlag(ff.FlagConfig{LongName: name, Placeholder: strings.Join(words, "|"), Usage: usage, Value: &choiceValue{word, words}})
}

type choiceValue struct {
	word  *string
	words []string
}

func (c *choiceValue) String() string { return *c.word }

func (c *choiceValue) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return errors.New("choose one of " + strings.Join(c.words, ", "))
	}
	*c.word = word
	return nil
}

// ParseMoment reads a flag that is an age, such as 30d, 2w or 90m, a date, or a time of today. Without a value it is the zero time.
func ParseMoment(flag, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04", "2006-01-02T15:04:05"} {
		if moment, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return moment, nil
		}
		if moment, err := time.ParseInLocation(layout, time.Now().Format("2006-01-02 ")+text, time.Local); err == nil {
			return moment, nil
		}
	}
	age, scale := strings.Replace(text, "min", "m", 1), int64(1)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		age, scale = days+"h", 24
	} else if weeks, ok := strings.CutSuffix(text, "w"); ok {
		age, scale = weeks+"h", 7*24
	}
	duration, err := time.ParseDuration(age)
	if err != nil || duration < 0 || int64(duration) > math.MaxInt64/scale {
		return time.Time{}, exit.Usagef("%s %q is neither an age, such as 30d or 12h, nor a date, such as 2026-01-31", flag, text)
	}
	return time.Now().Add(time.Duration(-int64(duration) * scale)), nil
}

// ParseCutoff is [ParseMoment] for a flag that deletes, where six months must not be read as six minutes.
func ParseCutoff(flag, text string) (time.Time, error) {
	number, ambiguous := strings.CutSuffix(strings.ToLower(text), "m")
	if n, err := strconv.ParseFloat(number, 64); ambiguous && err == nil && n > 0 {
		return time.Time{}, exit.Usagef("%s %s is ambiguous; give %smin for minutes, or %gd for months", flag, text, number, n*30)
	}
	return ParseMoment(flag, text)
}

// LongestTimeout is a day, in seconds.
const LongestTimeout = 86400

// CheckTimeout refuses NaN too.
func CheckTimeout(flag string, seconds float64) error {
	if seconds > 0 && seconds <= LongestTimeout {
		return nil
	}
	return exit.Usagef("%s must be above 0 seconds, and at most a day", flag)
}

// A ByteSize is a flag's value in bytes.
type ByteSize int

func (s *ByteSize) String() string {
	if *s%(1<<20) == 0 {
		return fmt.Sprintf("%dMiB", *s>>20)
	}
	return strconv.Itoa(int(*s))
}

// Set reads a size such as 512, 64KiB or 16M.
func (s *ByteSize) Set(text string) error {
	const most = 1 << 30
	digits := strings.TrimRight(text, "KMGIBkmgib ")
	unit := map[string]int{"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}[strings.Trim(strings.ToUpper(text[len(digits):]), "IB ")]
	n, err := strconv.Atoi(digits)
	if err != nil || unit == 0 || n < 1 || n > most/unit {
		return errors.New("give a size from 1 byte to 1GiB, such as 16MiB")
	}
	*s = ByteSize(n * unit)
	return nil
}

// CommandWords splits a lone value like a shell would, unless it names a file as it is. Nothing is expanded.
func CommandWords(flag string, values []string) ([]string, error) {
	if len(values) != 1 || !strings.ContainsAny(values[0], " \t\n") {
		return values, nil
	}
	line := values[0]
	if info, err := os.Stat(line); err == nil && !info.IsDir() {
		return values, nil
	}
	words, err := splitWords(line)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be split into words: %w; fix its quotes", flag, err)
	}
	return words, nil
}
