package login

import (
	"regexp"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/testkit"
)

// These are the suite's client scenarios that the Go SDK's own client passes. Of the other
// four, three test extensions, and in auth/2025-03-26-oauth-metadata-backcompat the mock names another issuer.
var scenarios = []string{
	"initialize", "tools_call", "elicitation-sep1034-client-defaults", "sse-retry",
	"auth/metadata-default", "auth/metadata-var1", "auth/metadata-var2", "auth/metadata-var3", "auth/basic-cimd",
	"auth/scope-from-www-authenticate", "auth/scope-from-scopes-supported", "auth/scope-omitted-when-undefined",
	"auth/scope-step-up", "auth/scope-retry-limit",
	"auth/token-endpoint-auth-basic", "auth/token-endpoint-auth-post", "auth/token-endpoint-auth-none",
	"auth/pre-registration", "auth/2025-03-26-oauth-endpoint-fallback", "auth/resource-mismatch",
	"auth/offline-access-scope", "auth/offline-access-not-supported",
}

func TestTheBridgeConformsAsAClient(t *testing.T) {
	suite := testkit.Real(t, testkit.Conformance)
	testkit.Binary(t)
	passed := regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed, 0 warnings`)
	// The suite passes these if the client does nothing, so the driver must have stopped for the right reason.
	reasons := map[string]string{"auth/resource-mismatch": "which is not this server", "auth/scope-retry-limit": "the server wants more rights"}
	for _, scenario := range scenarios {
		t.Run(scenario, func(t *testing.T) {
			if scenario != "sse-retry" { // it times the bridge, so it runs alone
				t.Parallel()
			}
			box := testkit.NewOffline(t)
			box.Setenv("BROWSER", browser(t))
			driver := box.Script(testkit.Root(t, "cmd/internal/e2e/login/testdata/driver.mjs"), testkit.TypeScriptSDK1)
			result := box.Command(suite, "client", "--command", shellquote.Join(driver...), "--scenario", scenario, "--timeout", "90000").Run()
			if !passed.MatchString(result.WantExit(0).Stdout + result.Stderr) {
				t.Error(result)
			}
			result.WantStderr(reasons[scenario])
		})
	}
}
