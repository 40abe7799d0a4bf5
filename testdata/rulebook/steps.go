package rulebook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// take writes what consecutive steps say all at once, so that no stall of the server can part it.
func (r *running) take(ctx context.Context, steps []string, message string) error {
	defer r.flush()
	id := idOf(message)
	fill := strings.NewReplacer("$ID", id, "$N", strconv.Itoa(r.seen[method(message)]+1), "$TOKEN", tokenOf(message))
	for _, step := range steps {
		if err := r.step(ctx, fill.Replace(step), id); err != nil {
			return fmt.Errorf("%s: %w", step, err)
		}
	}
	return nil
}

// flush drops what nobody is left to read.
func (r *running) flush() { _, _ = r.out.WriteTo(r.Stdout) }

func (r *running) say(message string) {
	if r.sized {
		fmt.Fprintf(&r.out, "Content-Length: %d\r\n\r\n%s", len(message), message)
	} else {
		fmt.Fprintln(&r.out, message)
	}
}

func (r *running) step(ctx context.Context, step, id string) error {
	verb, rest, _ := strings.Cut(step, " ")
	first, second, _ := strings.Cut(rest, " ")
	path := filepath.Join(r.Dir, first)
	switch verb {
	case "result":
		r.say(reply(id, rest))
	case "menu":
		r.say(reply(id, `{"tools":[`+rest+`]}`))
	case "page":
		r.say(reply(id, `{"tools":[`+second+`],"nextCursor":"`+first+`"}`))
	case "error":
		r.say(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%s,"message":%q}}`, id, first, second))
	case "say":
		r.say(rest)
	case "print":
		fmt.Fprintln(&r.out, rest)
	case "stderr":
		fmt.Fprintln(r.Stderr, rest)
	case "await":
		return r.await(rest)
	case "sleep":
		r.flush()
		return sleep(ctx, rest)
	case "repeat":
		return r.repeat(ctx, first, second, id)
	case "set":
		r.flags[rest] = true
	case "framing":
		r.sized = rest == "content-length"
	case "write":
		return write(path, second)
	case "forge":
		return forge(path, second)
	case "link":
		return errors.Join(os.Remove(path), os.Symlink(second, path))
	case "dump":
		dir, err := os.Getwd()
		return errors.Join(err, write(path, strings.Join(append([]string{dir}, os.Environ()...), "\n")))
	case "exit":
		status, err := strconv.Atoi(rest)
		if err != nil {
			return err
		}
		return exit(status)
	default:
		return errors.New("unknown step")
	}
	return nil
}

func (r *running) await(text string) error {
	r.flush()
	for {
		message, err := r.read()
		if err != nil || strings.Contains(message, text) {
			return err
		}
	}
}

func (r *running) repeat(ctx context.Context, times, steps, id string) error {
	n, err := strconv.Atoi(times)
	for turn := range n {
		// $ID has been filled in by now.
		for step := range strings.SplitSeq(strings.ReplaceAll(steps, "$I", strconv.Itoa(turn)), " | ") {
			if err := r.step(ctx, step, id); err != nil {
				return err
			}
		}
	}
	return err
}

func sleep(ctx context.Context, duration string) error {
	d, err := time.ParseDuration(duration)
	select {
	case <-time.After(d):
		return err
	case <-ctx.Done():
		return exit(0)
	}
}

func write(path, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

func forge(path, text string) error {
	was, err := os.Stat(path)
	if err != nil {
		return err
	}
	return errors.Join(write(path, text), os.Chtimes(path, was.ModTime(), was.ModTime()))
}
