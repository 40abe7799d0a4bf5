package main

import (
	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/launch"
)

// addRemoteFlags adds those that name a remote server for bout or proxy.
func addRemoteFlags(flags *ff.FlagSet, r *launch.Remote) {
	flags.StringVar(&r.URL, 0, "url", "", "the `URL` of a remote server")
	flags.StringVar(&r.URLEnv, 0, "url-env", "", "take the URL from this `VARIABLE`, for one that holds a secret")
	flags.StringListVar(&r.Headers, 0, "header", "send a header, given as `'NAME: VALUE'`; repeats")
	flags.StringListVar(&r.HeaderEnv, 0, "header-env", "send a header with a secret value, given as `NAME=VARIABLE`; repeats")
	flags.StringListVar(&r.HeaderEnvRaw, 0, "header-env-raw", "the same for `NAME=VARIABLE`, but add no Bearer, and no header if it is unset")
}
