package launch

import (
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/proxy/login"
	"github.com/mcp-arcade/mcp-arcade/proxy/remote"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

// Remote is what a command line says of a server at a URL. No error quotes any
// of it but a variable's name, since a slip may put a secret anywhere.
type Remote struct {
	URL, URLEnv             string
	Headers                 []string // NAME: VALUE
	HeaderEnv, HeaderEnvRaw []string // NAME=VARIABLE
}

func (r Remote) given() bool {
	return r.URL != "" || r.URLEnv != "" || len(r.Headers) > 0 || len(r.HeaderEnv) > 0 || len(r.HeaderEnvRaw) > 0
}

// startsWithURL reports whether a URL stands where a server's command belongs. An error about that command would quote it.
func startsWithURL(command []string) bool {
	return len(command) > 0 && (strings.HasPrefix(command[0], "http://") || strings.HasPrefix(command[0], "https://"))
}

// atURL readies a remote server. Its Launcher is a [remote.Server].
func atURL(o Options) (Server, error) {
	switch {
	case o.Remote.URL == "" && o.Remote.URLEnv == "":
		return Server{}, exit.Usagef("the server's URL is missing; add --url or --url-env")
	case o.Remote.URL != "" && o.Remote.URLEnv != "":
		return Server{}, exit.Usagef("give --url or --url-env, not both")
	case len(o.Command) > 0, o.wantsContainer(), len(o.Env) > 0, o.Dir != "", o.CleanEnv:
		return Server{}, exit.Usagef("a server at a URL is not started here, so it takes no command, image, folder or environment")
	case o.Sandbox != "":
		return Server{}, exit.Usagef("the files of a server at a URL cannot be seen; leave out --sandbox")
	}
	server, err := o.Remote.server()
	if err != nil {
		return Server{}, err
	}
	server.MaxFrame = o.MaxFrame
	origin, path, err := server.Check()
	switch {
	case err != nil:
		return Server{}, err
	case !o.AllowLive:
		return Server{}, fmt.Errorf("not connecting to %s: add --allow-live to reach a server other than the fixture", origin)
	case o.Remote.URLEnv != "":
		path = "" // the secret may be there
	}
	return Server{Target: recorder.Target{Kind: recorder.HTTP, Command: []string{}, URL: origin + path}, Launcher: server, Live: true}, nil
}

// Login returns the user's login to the server, whether or not one is stored.
func (r Remote) Login() (*login.Login, error) {
	server, err := r.server()
	stored, _ := server.Login.(*login.Login)
	return stored, err
}

func (r Remote) server() (server remote.Server, err error) {
	server = remote.Server{URL: r.URL, Header: http.Header{}, SecretPath: r.URLEnv != ""}
	if r.URLEnv != "" {
		if server.URL, err = secretFrom("--url-env", r.URLEnv); err != nil {
			return server, err
		}
	}
	stored := login.For(server.URL)
	stored.Variable = r.URLEnv
	server.Login = stored
	for _, header := range r.Headers {
		name, value, found := strings.Cut(header, ":")
		if !found {
			return server, exit.Usagef("--header must be of the form 'NAME: VALUE'")
		}
		server.Header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	for _, header := range r.HeaderEnv {
		name, variable, found := strings.Cut(header, "=")
		if !found {
			return server, exit.Usagef("--header-env must be of the form NAME=VARIABLE")
		}
		value, err := secretFrom("--header-env", variable)
		if err != nil {
			return server, err
		}
		server.Header.Add(name, withScheme(name, value))
	}
	for _, header := range r.HeaderEnvRaw {
		name, variable, found := strings.Cut(header, "=")
		if !found {
			return server, exit.Usagef("--header-env-raw must be of the form NAME=VARIABLE")
		}
		if value, set := os.LookupEnv(variable); set {
			server.Header.Add(name, strings.TrimSpace(value))
		}
	}
	return server, nil
}

// withScheme takes an Authorization of one word for a bearer token, which is how variables usually hold one.
func withScheme(name, value string) string {
	if strings.EqualFold(name, "Authorization") && !strings.Contains(value, " ") {
		return "Bearer " + value
	}
	return value
}

func secretFrom(flag, variable string) (string, error) {
	value := strings.TrimSpace(os.Getenv(variable))
	switch {
	case value != "":
		return value, nil
	case variable == "" || strings.Trim(variable, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "":
		return "", fmt.Errorf("%s names no variable that is set; give the variable's name, not its value", flag)
	}
	return "", fmt.Errorf("%s: the variable %s is not set, or is empty; export it, or add it to the server's env in the client's config", flag, variable)
}
