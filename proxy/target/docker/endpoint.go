package docker

import (
	"cmp"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/docker/docker/client"
	"github.com/go-json-experiment/json"
)

// An endpoint is where an engine is expected.
type endpoint struct {
	host   string
	source string // what chose it, for messages
	tls    *tls.Config
}

func (e endpoint) String() string { return fmt.Sprintf("%s (%s)", e.host, e.source) }

// findEndpoint follows the docker program's order: DOCKER_HOST, DOCKER_CONTEXT,
// the current context, the platform's socket. The Go client knows no contexts.
func findEndpoint(getenv func(string) string) (endpoint, error) {
	configDir := getenv("DOCKER_CONFIG")
	if configDir == "" {
		if home, err := os.UserHomeDir(); err == nil {
			configDir = filepath.Join(home, ".docker")
		}
	}
	if host := getenv("DOCKER_HOST"); host != "" {
		return fromVariables(host, configDir, getenv)
	}
	name := getenv("DOCKER_CONTEXT")
	if name == "" && configDir != "" {
		var config struct {
			CurrentContext string `json:"currentContext"`
		}
		if err := readJSON(filepath.Join(configDir, "config.json"), &config); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return endpoint{}, fmt.Errorf("cannot tell the current Docker context: %w; mend that file, or set DOCKER_HOST", err)
		}
		name = config.CurrentContext
	}
	if name == "" || name == "default" {
		return endpoint{host: client.DefaultDockerHost, source: "the default"}, nil
	}
	return fromContext(name, configDir)
}

func fromVariables(host, configDir string, getenv func(string) string) (endpoint, error) {
	at := endpoint{host: host, source: "from DOCKER_HOST"}
	verify := getenv("DOCKER_TLS_VERIFY") != ""
	return at.complete(verify || getenv("DOCKER_TLS") != "", cmp.Or(getenv("DOCKER_CERT_PATH"), configDir), verify)
}

func fromContext(name, configDir string) (endpoint, error) {
	var meta struct {
		Endpoints struct {
			Docker struct {
				Host          string
				SkipTLSVerify bool
			} `json:"docker"`
		}
	}
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(name)))
	err := readJSON(filepath.Join(configDir, "contexts", "meta", id, "meta.json"), &meta)
	docker := meta.Endpoints.Docker
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return endpoint{}, fmt.Errorf("there is no Docker context named %q in %s; `docker context ls` lists them", name, configDir)
	case err != nil:
		return endpoint{}, fmt.Errorf("cannot read the Docker context %q: %w", name, err)
	case docker.Host == "":
		return endpoint{}, fmt.Errorf("the Docker context %q names no engine; choose another with `docker context use`", name)
	}
	certDir := filepath.Join(configDir, "contexts", "tls", id, "docker")
	_, err = os.Stat(certDir)
	at := endpoint{host: docker.Host, source: fmt.Sprintf("from the Docker context %q", name)}
	return at.complete(err == nil || docker.SkipTLSVerify, certDir, !docker.SkipTLSVerify)
}

// complete checks the address, and gives a TCP one its default port and its certificates.
func (e endpoint) complete(secure bool, certDir string, verify bool) (endpoint, error) {
	if !strings.Contains(e.host, "://") && !strings.HasPrefix(e.host, "/") {
		e.host = "tcp://" + e.host
	}
	switch scheme, _, _ := strings.Cut(e.host, "://"); scheme {
	case "unix", "npipe":
		return e, nil
	case "tcp":
	case "ssh":
		return e, fmt.Errorf("cannot reach %v: ssh is not supported; forward the engine's socket with `ssh -L` and set DOCKER_HOST to the local end", e)
	default:
		return e, fmt.Errorf("cannot reach %v: the address must start with unix://, tcp:// or npipe://", e)
	}
	address, err := url.Parse(e.host)
	if err != nil {
		return e, fmt.Errorf("cannot reach %v: %w", e, err)
	}
	port := "2375"
	if secure {
		port = "2376"
		if e.tls, err = loadTLS(certDir, verify); err != nil {
			return e, fmt.Errorf("cannot load the certificates for %v: %w", e, err)
		}
	}
	address.Host = net.JoinHostPort(cmp.Or(address.Hostname(), "localhost"), cmp.Or(address.Port(), port))
	e.host = address.String()
	return e, nil
}

// loadTLS reads whichever of ca.pem, and cert.pem with key.pem, the folder holds.
func loadTLS(dir string, verify bool) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: !verify}
	path := filepath.Join(dir, "ca.pem")
	if ca, err := os.ReadFile(path); err == nil {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(ca) {
			return nil, fmt.Errorf("%s holds no certificate", path)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	path = filepath.Join(dir, "cert.pem")
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		pair, err := tls.LoadX509KeyPair(path, filepath.Join(dir, "key.pem"))
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// readJSON takes an empty file for an empty object, as the docker program does.
func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil || strings.TrimSpace(string(text)) == "" {
		return err
	}
	if err := json.Unmarshal(text, into, json.MatchCaseInsensitiveNames(true)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
