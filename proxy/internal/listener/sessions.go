package listener

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-arcade/mcp-arcade/proxy"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const (
	maxSessions   = 256  // open at once; one more ends the one that has been idle longest
	maxRemembered = 4096 // ended sessions whose clients may still come back
)

var errBusy = fmt.Errorf("%d sessions are in use at once; close some clients", maxSessions)

// A key is what a client's requests are known by. The zero key is none.
type key [sha256.Size]byte

// The kinds of key.
const (
	bySessionID = "session"
	byClient    = "client" // for requests without a session
	byOldStream = "stream"
	byOldClient = "streams"  // only in the past
	byFallback  = "fallback" // for a client whose initialize was turned down, and that may now try HTTP+SSE
)

func newKey(kind string, parts ...string) key {
	return sha256.Sum256([]byte(kind + "\n" + strings.Join(parts, "\n")))
}

// A clientSession is one recording, and what it takes to add to it.
type clientSession struct {
	conns
	unheard atomic.Bool // its stream of news has failed

	// These are under the lock of the table.
	key       key
	users     int // exchanges, open streams included
	idleSince time.Time
	timer     *time.Timer
	ended     string     // why; the recording is closed once it has no users
	old       *oldStream // set in a session of HTTP+SSE
	// turnedDown is why its initialize failed. That is a fault, unless the client goes on in HTTP+SSE.
	turnedDown string
}

// sessions is the table of open sessions. It is safe for concurrent use.
type sessions struct {
	Options
	abandon func(error) bool

	mu      sync.Mutex
	open    map[*clientSession]bool
	byKey   map[key]*clientSession
	past    map[key]*pastSession
	pastAge []key // oldest first
	files   int   // how many of Record's names are taken
	failed  error
}

// A pastSession is what a client may still hold when it comes back: a menu with a whisper in it.
type pastSession struct {
	id      string
	whisper *recorder.Whisper
	refused *proxy.Lock // only what its lock kept from it
}

func newSessions(options Options, abandon func(error) bool) (*sessions, error) {
	if _, err := os.Lstat(options.Record); err == nil {
		return nil, fmt.Errorf("%s already exists, and a recording is never overwritten; give --record another name", options.Record)
	}
	return &sessions{
		Options: options, abandon: abandon,
		open: map[*clientSession]bool{}, byKey: map[key]*clientSession{}, past: map[key]*pastSession{},
	}, nil
}

// find joins the open session of that key, or returns nil. Whoever joins must leave.
func (t *sessions) find(k key) *clientSession {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.byKey[k]
	if s != nil {
		s.users++
	}
	return s
}

// join is find, but starts a session if there is none.
func (t *sessions) join(k key) (*clientSession, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.byKey[k]; s != nil {
		s.users++
		return s, nil
	}
	if len(t.open) >= maxSessions && !t.endIdlest() {
		return nil, errBusy
	}
	header, past := t.Header(), t.past[k]
	if past != nil {
		header.Settings.Whisper = past.whisper
	}
	recording, err := recorder.Create(t.nextFile(), header)
	if t.abandon(err) {
		return nil, err
	}
	if past != nil {
		t.abandon(recording.Fact(recorder.Fact{Note: "this client came back after the end of the recording " + past.id}))
	}
	s := &clientSession{conns: conns{recording: recording, header: header}, key: k, users: 1}
	if t.Lock != nil {
		s.lock = t.Lock(header)
	}
	if past != nil {
		s.lock.Inherit(past.refused)
	}
	t.open[s] = true
	if k != (key{}) {
		t.byKey[k] = s
	}
	t.Log("session %s began, in %s", header.ID, recording.Path())
	return s, nil
}

// nextFile is Record, and then the same name with -2, -3 and so on. It is "" for the store.
func (t *sessions) nextFile() string {
	extension := filepath.Ext(t.Record)
	for t.files++; t.Record != "" && t.files > 1; t.files++ {
		name := fmt.Sprintf("%s-%d%s", strings.TrimSuffix(t.Record, extension), t.files, extension)
		if _, err := os.Lstat(name); err != nil {
			return name
		}
	}
	return t.Record
}

// name gives a key to a session that has none, and takes it from any other.
func (t *sessions) name(s *clientSession, k key, old *oldStream) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.takeKey(s, k, "its client began another")
	s.old = old
	if past := t.past[old.clientKey()]; past != nil {
		s.lock.Inherit(past.refused)
	}
}

// takeKey ends the session that holds the key, for that reason.
func (t *sessions) takeKey(s *clientSession, k key, why string) {
	if earlier := t.byKey[k]; earlier != nil {
		t.endLocked(earlier, why)
	}
	s.key, t.byKey[k] = k, s
}

// awaitFallback keeps a session whose initialize was turned down, under that key.
func (t *sessions) awaitFallback(s *clientSession, k key, cause string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.takeKey(s, k, "its handshake failed")
	s.turnedDown = cause
}

// fallBack joins the session that awaits a fallback under that key, or else a new one. It has no key.
func (t *sessions) fallBack(k key) (*clientSession, error) {
	t.mu.Lock()
	s := t.byKey[k]
	if s != nil {
		delete(t.byKey, k)
		s.key, s.turnedDown, s.users = key{}, "", s.users+1
	}
	t.mu.Unlock()
	if s == nil {
		return t.join(key{})
	}
	return s, nil
}

func (t *sessions) leave(s *clientSession) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s.users--
	switch {
	case s.users > 0:
	case s.ended != "":
		t.close(s)
	case s.key == key{}:
		t.endLocked(s, "its handshake failed")
	case s.timer == nil:
		s.idleSince, s.timer = time.Now(), time.AfterFunc(t.Idle, func() { t.expire(s) })
	default: // to move the timer at each request would wake a thread each time
		s.idleSince = time.Now()
	}
}

func (t *sessions) expire(s *clientSession) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch left := t.Idle - time.Since(s.idleSince); {
	case s.users > 0 || s.ended != "":
		s.timer = nil
	case left > 0:
		s.timer.Reset(left)
	default:
		t.endLocked(s, fmt.Sprintf("it was idle for %v", t.Idle))
	}
}

func (t *sessions) endIdlest() bool {
	var idlest *clientSession
	for s := range t.open {
		if s.users == 0 && (idlest == nil || s.idleSince.Before(idlest.idleSince)) {
			idlest = s
		}
	}
	if idlest != nil {
		t.endLocked(idlest, fmt.Sprintf("it was the longest idle of %d", maxSessions))
	}
	return idlest != nil
}

// end lets nobody else join. Exchanges that are under way are still recorded.
func (t *sessions) end(s *clientSession, why string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.endLocked(s, why)
}

func (t *sessions) endLocked(s *clientSession, why string) {
	if s.ended != "" {
		return
	}
	s.ended = why
	if t.byKey[s.key] == s {
		delete(t.byKey, s.key)
		t.remember(s, cmp.Or(s.old.clientKey(), s.key))
	}
	if s.users == 0 {
		t.close(s)
	}
}

func (t *sessions) remember(s *clientSession, k key) {
	if t.past[k] == nil {
		t.pastAge = append(t.pastAge, k)
	}
	t.past[k] = &pastSession{s.header.ID, s.header.Settings.Whisper, new(proxy.Lock).Inherit(s.lock)}
	if len(t.pastAge) > maxRemembered {
		delete(t.past, t.pastAge[0])
		t.pastAge = t.pastAge[1:]
	}
}

func (t *sessions) close(s *clientSession) {
	if s.timer != nil {
		s.timer.Stop()
	}
	delete(t.open, s)
	if s.turnedDown != "" {
		_ = s.recording.Fact(recorder.Fact{Fault: s.turnedDown})
	}
	_ = s.recording.Fact(recorder.Fact{Note: "the session ended: " + s.ended}) // an error sticks
	err := s.recording.Close()
	t.abandon(err)
	t.failed = errors.Join(t.failed, err)
	t.Log("session %s ended: %s", s.header.ID, s.ended)
}

// endAll follows the last exchange. It returns what went wrong in closing recordings.
func (t *sessions) endAll() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for s := range t.open {
		t.endLocked(s, stopped)
	}
	return t.failed
}
