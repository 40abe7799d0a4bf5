package upstream

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"sync"
	"time"
)

// maxCookies is how many cookies a client holds before it takes no new ones.
const maxCookies = 64

// A boundedJar counts every cookie, also one for a path that is never asked for.
type boundedJar struct {
	http.CookieJar
	mu   sync.Mutex
	held map[cookieKey]bool
}

type cookieKey struct{ name, domain, path string }

func newJar() *boundedJar {
	jar, _ := cookiejar.New(nil) // it has no way to fail
	return &boundedJar{CookieJar: jar, held: map[cookieKey]bool{}}
}

func (j *boundedJar) SetCookies(from *url.URL, cookies []*http.Cookie) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, cookie := range cookies {
		key := cookieKey{cookie.Name, cookie.Domain, cookie.Path}
		if !path.IsAbs(key.path) {
			key.path = path.Dir(from.Path)
		}
		switch {
		case cookie.MaxAge < 0, cookie.MaxAge == 0 && !cookie.Expires.IsZero() && cookie.Expires.Before(time.Now()):
			delete(j.held, key)
		case j.held[key] || len(j.held) < maxCookies:
			j.held[key] = true
		default:
			continue
		}
		j.CookieJar.SetCookies(from, []*http.Cookie{cookie})
	}
}
