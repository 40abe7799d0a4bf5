package main

import (
	"context"
	"errors"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/exit"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/interrupt"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/launch"
	"github.com/mcp-arcade/mcp-arcade/proxy/login"
)

type loginFlags struct {
	login.Options
	allowLive                   bool
	urlVariable, secretVariable string
}

func (a *app) loginCommand() *ff.Command {
	flags := ff.NewFlagSet("login")
	var f loginFlags
	flags.BoolVar(&f.allowLive, 0, "allow-live", "contact the server and its login service")
	flags.StringListVar(&f.Scopes, 0, "scope", "ask for this `SCOPE`, instead of those that the server names; repeats")
	flags.BoolVar(&f.NoBrowser, 0, "no-browser", "only print the link")
	flags.StringVar(&f.ClientID, 0, "client-id", "", "the `ID` of a client that you registered with the issuer")
	flags.StringVar(&f.secretVariable, 0, "client-secret-env", "", "the `VARIABLE` that holds that client's secret")
	flags.StringVar(&f.ClientMetadataURL, 0, "client-metadata-url", "", "the https `URL` of a client ID metadata document that you host")
	flags.Func(0, "callback-port", f.setPort, "have the browser sent back to 127.0.0.1:`PORT`/callback")
	addLoginPlaceFlags(flags, &f.urlVariable)
	return &ff.Command{
		Name:      "login",
		Usage:     "mcp-arcade login [flags] --allow-live URL",
		ShortHelp: "log in to a remote server, in the browser",
		LongHelp: `The login is stored, and used and refreshed by every proxy and bout on that URL,
also by those that are running. $BROWSER chooses the browser.

Examples:
  mcp-arcade login --allow-live https://example.com/mcp
  mcp-arcade login --allow-live https://example.com/mcp --callback-port 8976 \
      --client-id my-app --client-secret-env MY_APP_SECRET`,
		Flags: flags,
		Exec:  func(ctx context.Context, args []string) error { return a.login(ctx, f, args) },
	}
}

func (a *app) login(ctx context.Context, f loginFlags, args []string) error {
	server, err := namedLogin(f.urlVariable, args)
	if err != nil {
		return err
	}
	f.ClientSecret = os.Getenv(f.secretVariable)
	if err := f.check(); err != nil {
		return err
	}
	f.Scopes = strings.Fields(strings.Join(f.Scopes, " "))
	f.Say = a.out.Infof
	ctx, stop := interrupt.Context(ctx)
	defer stop()
	err = server.In(ctx, f.Options)
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted before the login was done")
	}
	return err
}

func (f *loginFlags) setPort(text string) error {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return errors.New("a port is a number from 1 to 65535")
	}
	f.CallbackPort = int(port)
	return nil
}

func (f *loginFlags) check() error {
	document, err := url.Parse(f.ClientMetadataURL)
	switch {
	case f.secretVariable != "" && f.ClientID == "":
		return exit.Usagef("--client-secret-env needs --client-id")
	case f.secretVariable != "" && f.ClientSecret == "": // not quoted: it may be the secret itself
		return exit.Usagef("the variable that --client-secret-env names is empty or not set; give its name, not its value")
	case f.ClientMetadataURL != "" && (err != nil || document.Scheme != "https" || len(document.Path) < 2):
		return exit.Usagef("--client-metadata-url must be an https address with a path")
	case !f.allowLive:
		return errors.New("not logging in: add --allow-live to contact the server and its login service")
	}
	return nil
}

// addLoginPlaceFlags adds those with which login and logout find the same login as a proxy.
func addLoginPlaceFlags(flags *ff.FlagSet, urlVariable *string) {
	flags.StringVar(urlVariable, 0, "url-env", "", "take the URL from this `VARIABLE`, for one that holds a secret")
	addHomeFlag(flags)
}

// namedLogin returns the login of the URL in args, or in a variable. Its errors quote no argument, which may hold a key.
func namedLogin(variable string, args []string) (*login.Login, error) {
	switch {
	case variable != "" && len(args) == 0:
		return launch.Remote{URLEnv: variable}.Login()
	case variable == "" && len(args) == 1 && strings.Contains(args[0], "://"):
		return launch.Remote{URL: args[0]}.Login()
	}
	return nil, exit.Usagef("give the server's URL, such as https://example.com/mcp, or else --url-env, and no other argument")
}
