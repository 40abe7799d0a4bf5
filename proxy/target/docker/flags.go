package docker

import (
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/go-units"
)

// A request is the two halves of a container's configuration.
type request struct {
	config container.Config
	host   container.HostConfig
}

// A runFlag is a flag of `docker run`, and its meaning in the API.
type runFlag struct {
	name, alias string
	boolean     bool
	repeats     bool
	apply       func(r *request, value string) error
}

// A setting is a flag with its value.
type setting struct {
	runFlag
	value string
}

// runFlags lists what --docker-arg takes. docs/docker.md has the same list.
func runFlags() []runFlag {
	text := func(set func(*request, string)) func(*request, string) error {
		return func(r *request, v string) error { set(r, v); return nil }
	}
	return []runFlag{
		{name: "--network", alias: "--net", apply: text(func(r *request, v string) { r.host.NetworkMode = container.NetworkMode(v) })},
		{name: "--add-host", repeats: true, apply: addHost},
		{name: "--dns", repeats: true, apply: text(func(r *request, v string) { r.host.DNS = append(r.host.DNS, v) })},
		{name: "--hostname", alias: "-h", apply: text(func(r *request, v string) { r.config.Hostname = v })},
		{name: "--memory", alias: "-m", apply: func(r *request, v string) error { return setSize(&r.host.Memory, v) }},
		{name: "--memory-swap", apply: func(r *request, v string) error { return setSize(&r.host.MemorySwap, v) }},
		{name: "--shm-size", apply: func(r *request, v string) error { return setSize(&r.host.ShmSize, v) }},
		{name: "--cpus", apply: setCPUs},
		{name: "--pids-limit", apply: setPids},
		{name: "--ulimit", repeats: true, apply: addUlimit},
		{name: "--user", alias: "-u", apply: text(func(r *request, v string) { r.config.User = v })},
		{name: "--group-add", repeats: true, apply: text(func(r *request, v string) { r.host.GroupAdd = append(r.host.GroupAdd, v) })},
		{name: "--cap-add", repeats: true, apply: text(func(r *request, v string) { r.host.CapAdd = append(r.host.CapAdd, v) })},
		{name: "--read-only", boolean: true, apply: func(r *request, v string) error { return setBool(&r.host.ReadonlyRootfs, v) }},
		{name: "--init", boolean: true, apply: func(r *request, v string) error { r.host.Init = new(bool); return setBool(r.host.Init, v) }},
		{name: "--runtime", apply: text(func(r *request, v string) { r.host.Runtime = v })},
		{name: "--workdir", alias: "-w", apply: setWorkdir},
		// The engine reads a lone empty string as "not the image's entrypoint".
		{name: "--entrypoint", apply: text(func(r *request, v string) { r.config.Entrypoint = []string{v} })},
		{name: "--label", alias: "-l", repeats: true, apply: addLabel},
	}
}

// parseFlags reads --flag=value, --flag value as one argument or two, and -fvalue.
// A flag that does not repeat replaces its earlier use.
func parseFlags(args []string) ([]setting, error) {
	flags := runFlags()
	var settings []setting
	for len(args) > 0 {
		name, value, hasValue := splitFlag(args[0])
		known := slices.IndexFunc(flags, func(f runFlag) bool { return name != "" && (name == f.name || name == f.alias) })
		if known < 0 {
			return nil, refuse(name, args[0], flags)
		}
		flag := flags[known]
		args = args[1:]
		switch {
		case hasValue:
		case flag.boolean:
			value = "true"
		case len(args) == 0 || strings.HasPrefix(args[0], "-") && args[0] != "-1":
			return nil, fmt.Errorf("--docker-arg %s needs a value, as in --docker-arg=%s=VALUE", name, flag.name)
		default:
			value, args = args[0], args[1:]
		}
		if value == "" && flag.name != "--entrypoint" {
			return nil, fmt.Errorf("--docker-arg %s has an empty value", name)
		}
		if err := flag.apply(new(request), value); err != nil {
			return nil, fmt.Errorf("--docker-arg %s %q: %w", name, value, err)
		}
		if !flag.repeats {
			settings = slices.DeleteFunc(settings, func(s setting) bool { return s.name == flag.name })
		}
		settings = append(settings, setting{flag, value})
	}
	return settings, nil
}

// splitFlag gives no name if arg is not a flag.
func splitFlag(arg string) (name, value string, hasValue bool) {
	end := strings.IndexAny(arg, "= ")
	switch {
	case len(arg) < 2 || arg[0] != '-':
		return "", "", false
	case arg[1] != '-' && len(arg) > 2 && end != 2:
		return arg[:2], arg[2:], true
	case end < 0:
		return arg, "", false
	}
	return arg[:end], strings.TrimLeft(arg[end+1:], " "), true
}

// refuse names the flag and never its value, which may be a secret.
func refuse(name, arg string, flags []runFlag) error {
	if name == "" {
		return fmt.Errorf("--docker-arg %q is not a flag; the image goes in --image, and its command in --cmd", arg)
	}
	if !strings.HasPrefix(arg, "--") {
		// In a cluster such as -itv, the flags that take no value come first.
		if rest := strings.TrimLeft(arg[1:], "dPiqt"); strings.HasPrefix(rest, "v") {
			name = "-v"
		}
	}
	var why string
	switch name {
	case "-v", "--volume", "--mount", "--volumes-from", "--volume-driver", "--tmpfs", "--device", "--use-api-socket":
		why = "it is a mount; use --bind SRC:DST, which the receipt records as one"
	case "-e", "--env", "--env-file":
		why = "use mcp-arcade's own --env NAME[=VALUE], which keeps the value out of the recording"
	case "-i", "--interactive", "--rm", "--name", "--cap-drop", "--log-driver", "--pull":
		why = "mcp-arcade sets this itself; leave it out"
	default:
		var names []string
		for _, flag := range flags {
			names = append(names, flag.name)
		}
		why = "the supported flags are " + strings.Join(names, ", ")
	}
	return fmt.Errorf("--docker-arg %s is refused: %s", name, why)
}

// words spells a setting as `docker run` takes it.
func (s setting) words() []string {
	switch {
	case !s.boolean:
		return []string{s.name, s.value}
	case s.value == "true":
		return []string{s.name}
	}
	return []string{s.name + "=" + s.value}
}

// Zero and -1 would lift a limit, so limits are positive.
func setSize(field *int64, value string) (err error) {
	if *field, err = units.RAMInBytes(value); err != nil || *field <= 0 {
		return errors.New("want a size above zero, such as 512m")
	}
	return nil
}

func setCPUs(r *request, value string) error {
	if cpus, err := strconv.ParseFloat(value, 64); err == nil && cpus >= 0.01 && cpus <= 1e6 {
		r.host.NanoCPUs = int64(math.Round(cpus * 1e9))
		return nil
	}
	return errors.New("want a number from 0.01 up, such as 1.5")
}

func setPids(r *request, value string) error {
	limit, err := strconv.ParseInt(value, 10, 64)
	if err != nil || limit <= 0 {
		return errors.New("want a whole number above zero")
	}
	r.host.PidsLimit = &limit
	return nil
}

func setBool(field *bool, value string) (err error) {
	if *field, err = strconv.ParseBool(value); err != nil {
		return errors.New("want true or false")
	}
	return nil
}

func setWorkdir(r *request, value string) error {
	if !path.IsAbs(value) {
		return errors.New("want an absolute path in the container")
	}
	r.config.WorkingDir = value
	return nil
}

func addHost(r *request, value string) error {
	end := strings.IndexAny(value, "=:")
	if end <= 0 || end == len(value)-1 {
		return errors.New("want NAME=ADDRESS")
	}
	r.host.ExtraHosts = append(r.host.ExtraHosts, value[:end]+":"+strings.Trim(value[end+1:], "[]"))
	return nil
}

func addUlimit(r *request, value string) error {
	limit, err := units.ParseUlimit(value)
	if err == nil {
		r.host.Ulimits = append(r.host.Ulimits, limit)
	}
	return err
}

func addLabel(r *request, value string) error {
	key, text, _ := strings.Cut(value, "=")
	if key == "" || strings.HasPrefix(key, labelPrefix) {
		return fmt.Errorf("want KEY=VALUE, with a key that does not start with %q", labelPrefix)
	}
	if r.config.Labels == nil {
		r.config.Labels = map[string]string{}
	}
	r.config.Labels[key] = text
	return nil
}
