package login

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/mcp-arcade/mcp-arcade/proxy/login/internal/vault"
)

// Out removes all that is stored for the server, and with revoke also asks the issuer to end the tokens.
// They are removed even if that fails. say is as in [Options].
func (l *Login) Out(ctx context.Context, revoke bool, say func(format string, args ...any)) error {
	if l.unusable != nil {
		return l.unusable
	}
	var old vault.Record
	if _, err := os.Lstat(l.file.Path); !errors.Is(err, fs.ErrNotExist) {
		err := l.file.Update(ctx, func(record *vault.Record) error {
			old, *record = *record, vault.Record{}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if old.Grant == nil {
		say("no login is stored for %s", l.shown())
		return nil
	}
	const kept = "logged out of %s; the issuer honours the tokens until they expire, as "
	if !revoke {
		say(kept+"they are revoked only with --allow-live", l.shown())
		return nil
	}
	if err := l.service.Revoke(ctx, old.Grant); err != nil {
		say(kept+"they were not revoked: %v", l.shown(), l.scrub(err, old.Secrets()...))
		return nil
	}
	say("logged out of %s, and the issuer has revoked the tokens", l.shown())
	return nil
}
