package main

import (
	"fmt"
	"regexp"
	"strings"
)

// A version is spelled in two ways: as Go and npm do, and as Python does.
type version struct{ semantic, python string }

// parseVersion takes the versions that pip and npm both know, and put in the same order.
func parseVersion(text string) (version, error) {
	const number = `(?:0|[1-9]\d*)`
	text = strings.TrimPrefix(text, "v")
	parts := regexp.MustCompile(`^(` + number + `\.` + number + `\.` + number + `)(?:-(alpha|beta|rc)\.(` + number + `))?$`).FindStringSubmatch(text)
	if parts == nil {
		return version{}, fmt.Errorf("%q is not a version that pip and npm both take; give one such as 1.0.0, or 1.1.0-rc.1 with alpha, beta or rc", text)
	}
	final, stage, count := parts[1], parts[2], parts[3]
	if strings.HasPrefix(final, "0.0.") || strings.HasPrefix(final, "0.1.") || final == "0.2.0" {
		return version{}, fmt.Errorf("pip would not upgrade the Python tool, which has this name and version 0.2.0, to %s; give a later version", text)
	}
	return version{text, final + map[string]string{"alpha": "a", "beta": "b", "rc": "rc"}[stage] + count}, nil
}
