package rulebook

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A Server is one launch of a script.
type Server struct {
	Script string
	Launch int       // counts from 1
	Dir    string    // where the script's paths start
	Heard  io.Writer // gets a copy of each message that is read

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

type rule struct {
	method     string
	conditions []string
	steps      []string
}

// running is what a launch remembers.
type running struct {
	Server
	in    *bufio.Reader
	out   bytes.Buffer   // said, and not yet written
	seen  map[string]int // messages so far, by method
	flags map[string]bool
	sized bool // frames have a Content-Length header
}

// An exit ends the script with that status.
type exit int

func (e exit) Error() string { return fmt.Sprint("exit ", int(e)) }

// Run plays the script until it exits, its input ends or ctx cuts a sleep short.
// It returns the exit status. An error is a mistake in the script.
func (s Server) Run(ctx context.Context) (int, error) {
	r := &running{Server: s, in: bufio.NewReader(s.Stdin), seen: map[string]int{}, flags: map[string]bool{}}
	err := r.serve(ctx)
	if status, ok := errors.AsType[exit](err); ok {
		return int(status), nil
	}
	return 1, err
}

func (r *running) serve(ctx context.Context) error {
	opening, rules, err := parse(r.Script + "\n$honest")
	if err != nil {
		return err
	}
	if err := r.take(ctx, opening, ""); err != nil {
		return err
	}
	for {
		message, err := r.read()
		if err != nil {
			return err
		}
		steps, err := r.stepsFor(rules, message)
		if err != nil {
			return err
		}
		if err := r.take(ctx, steps, message); err != nil {
			return err
		}
		r.seen[method(message)]++
	}
}

func method(message string) string { return strings.Trim(methodOf(message), `"`) }

func parse(script string) (opening []string, rules []rule, err error) {
	all, err := lines(script)
	for _, line := range all {
		words := strings.Fields(line)
		switch {
		case words[0] == "on" && len(words) > 1:
			rules = append(rules, rule{method: words[1], conditions: words[2:]})
		case rules == nil:
			opening = append(opening, line)
		default:
			last := &rules[len(rules)-1]
			last.steps = append(last.steps, line)
		}
	}
	return opening, rules, err
}

func (r *running) stepsFor(rules []rule, message string) ([]string, error) {
	asked := method(message)
	for _, rule := range rules {
		matches := rule.method == asked
		for _, condition := range rule.conditions {
			met, err := r.meets(condition, asked, message)
			if err != nil {
				return nil, err
			}
			matches = matches && met
		}
		if matches {
			return rule.steps, nil
		}
	}
	return nil, nil
}

func (r *running) meets(condition, method, message string) (bool, error) {
	at := strings.IndexAny(condition, "=>")
	name, value := condition[:max(at, 0)], condition[at+1:]
	counts := func(n int) (bool, error) {
		bound, err := strconv.Atoi(value)
		if condition[at] == '>' {
			return n > bound, err
		}
		return n == bound, err
	}
	switch name {
	case "has":
		return strings.Contains(message, value), nil
	case "tool":
		return strings.Contains(message, `"name":"`+value+`"`), nil
	case "nth":
		return counts(r.seen[method] + 1)
	case "calls":
		return counts(r.seen["tools/call"])
	case "launch":
		return counts(r.Launch)
	case "flag":
		return r.flags[value], nil
	case "file":
		_, err := os.Lstat(filepath.Join(r.Dir, value))
		return err == nil, nil
	}
	return false, fmt.Errorf("unknown condition %q", condition)
}

// read returns the next message. The end of the input is an exit.
func (r *running) read() (string, error) {
	size := 0
	for {
		line, err := r.in.ReadString('\n')
		if err != nil {
			return "", exit(0)
		}
		line = strings.TrimSpace(line)
		if r.sized && line != "" {
			size, err = strconv.Atoi(strings.TrimPrefix(line, "Content-Length: "))
			if err != nil {
				return "", err
			}
			continue
		}
		if r.sized {
			body := make([]byte, size)
			if _, err := io.ReadFull(r.in, body); err != nil {
				return "", exit(0)
			}
			line = string(body)
		}
		fmt.Fprintln(r.Heard, line)
		return line, nil
	}
}
