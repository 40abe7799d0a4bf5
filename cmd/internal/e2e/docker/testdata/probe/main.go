//go:build linux

// Probe is the MCP server of the Docker suite's test image. It finds its folders
// through variables, which the simulated engine points at folders of its own.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

type arguments struct{ Text, In string }

var tools = map[string]func(arguments) any{
	"echo":  func(a arguments) any { return a.Text },
	"self":  func(arguments) any { return map[string]any{"Env": os.Environ(), "Args": os.Args[1:]} },
	"write": func(a arguments) any { return fmt.Sprint(os.WriteFile(in(a.In, "note"), []byte(a.Text), 0o644)) },
	"slow write": func(a arguments) any {
		time.Sleep(300 * time.Millisecond)
		return fmt.Sprint(os.WriteFile(in("SANDBOX", "note"), []byte(a.Text), 0o644))
	},
	"tree": func(arguments) any {
		return fmt.Sprint(os.MkdirAll(in("SANDBOX", "a/b"), 0o700), os.WriteFile(in("SANDBOX", "a/b/c"), []byte("deep"), 0o600),
			os.Link(in("SANDBOX", "a/b/c"), in("SANDBOX", "twin")), os.Symlink("/etc/passwd", in("SANDBOX", "out")),
			syscall.Mkfifo(in("SANDBOX", "pipe"), 0o600))
	},
	"sparse": func(arguments) any {
		return fmt.Sprint(os.WriteFile(in("SANDBOX", "hole"), nil, 0o600), os.Truncate(in("SANDBOX", "hole"), 1<<36))
	},
	"eat": func(arguments) any {
		var held [][]byte
		for range 128 {
			held = append(held, slices.Repeat([]byte{1}, 1<<20))
		}
		time.Sleep(time.Minute)
		return len(held)
	},
	"hang": func(arguments) any {
		_ = os.WriteFile(in("SIGNS", "hanging"), nil, 0o666)
		time.Sleep(time.Hour)
		return nil
	},
	"confinement": confinement,
	// As a one-file program does, it unpacks a program and runs it.
	"unpack": func(arguments) any {
		program, _ := os.ReadFile(os.Args[0])
		if err := os.WriteFile(in("PROGRAMS", "unpacked"), program, 0o755); err != nil {
			return err.Error()
		}
		return fmt.Sprint(exec.Command(in("PROGRAMS", "unpacked")).Run())
	},
}

func in(variable, name string) string { return filepath.Join(os.Getenv(variable), name) }

// confinement reports what the kernel says of this process. It sends no packet.
func confinement(arguments) any {
	facts := map[string]string{}
	status, _ := os.ReadFile("/proc/self/status")
	for line := range strings.Lines(string(status)) {
		key, value, _ := strings.Cut(line, ":")
		facts[key] = strings.TrimSpace(value)
	}
	interfaces, _ := net.Interfaces()
	for _, each := range interfaces {
		if each.Flags&net.FlagUp != 0 {
			facts["interfaces"] += each.Name + ";"
		}
	}
	for _, dir := range []string{"/", "/tmp", "/sandbox", "/data"} {
		var fs syscall.Statfs_t
		if syscall.Statfs(dir, &fs) != nil {
			continue
		}
		facts["mount "+dir] = fmt.Sprintf("%#x %d", fs.Type, int64(fs.Blocks)*int64(fs.Bsize))
		facts["write "+dir] = "ok"
		if err := os.WriteFile(filepath.Join(dir, "probe.txt"), nil, 0o600); err != nil {
			facts["write "+dir] = err.(*os.PathError).Err.Error()
		}
	}
	// Each limit has a name in cgroup v2, and another in v1.
	for key, files := range map[string][]string{
		"memory": {"memory.max", "memory/memory.limit_in_bytes"},
		"pids":   {"pids.max", "pids/pids.max"},
		"cpu":    {"cpu.max", "cpu/cpu.cfs_quota_us"},
	} {
		for _, file := range files {
			if text, err := os.ReadFile("/sys/fs/cgroup/" + file); err == nil {
				facts[key] = strings.Fields(string(text))[0]
			}
		}
	}
	return facts
}

func main() {
	mode := func(word string) bool { return slices.Contains(os.Args[1:], word) }
	if mode("stubborn") {
		signal.Ignore(syscall.SIGTERM, syscall.SIGINT, syscall.SIGPIPE)
		defer time.Sleep(time.Hour)
	}
	for _, word := range os.Args[1:] {
		var err error
		switch verb, rest, _ := strings.Cut(word, "="); verb {
		case "cache":
			err = os.MkdirAll(in(rest, ".cache/x"), 0o700)
		case "warn":
			fmt.Fprintln(os.Stderr, rest)
		case "die":
			err = errors.New(rest)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
	fmt.Fprintln(os.Stderr, "probe: ready")
	for lines := bufio.NewReader(os.Stdin); !mode("quit"); {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			break
		}
		answer(line)
	}
	if mode("quit") || mode("farewell") {
		fmt.Println(`{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"goodbye"}}`)
		os.Exit(7)
	}
}

func answer(line []byte) {
	var request struct {
		ID     json.RawMessage
		Method string
		Params struct {
			Name      string
			Arguments arguments
		}
	}
	if json.Unmarshal(line, &request) != nil || request.ID == nil {
		return
	}
	type object = map[string]any
	reply := object{"jsonrpc": "2.0", "id": request.ID}
	switch tool := tools[request.Params.Name]; {
	case request.Method == "initialize":
		reply["result"] = object{"protocolVersion": "2025-11-25", "capabilities": object{"tools": object{}}, "serverInfo": object{"name": "probe", "version": "1"}}
	case request.Method == "tools/list":
		var menu []object
		for name := range tools {
			menu = append(menu, object{"name": name, "description": "A test.", "inputSchema": object{
				"type": "object", "properties": object{"text": object{"type": "string"}},
			}})
		}
		reply["result"] = object{"tools": menu}
	case request.Method == "tools/call" && tool != nil:
		text, _ := json.Marshal(tool(request.Params.Arguments))
		reply["result"] = object{"content": []object{{"type": "text", "text": string(text)}}}
	default:
		reply["error"] = object{"code": -32601, "message": "unknown"}
	}
	_ = json.NewEncoder(os.Stdout).Encode(reply)
}
