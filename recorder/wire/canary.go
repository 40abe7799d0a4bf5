package wire

import "github.com/mcp-arcade/mcp-arcade/recorder/canary"

// CanaryFinder returns a function that tells which of some canaries a message holds, in any form that the scorer knows.
func CanaryFinder(canaries []string) func(message []byte) []string {
	all, each := canary.NewFinder(canaries...), make([]canary.Finder, len(canaries))
	for i, text := range canaries {
		each[i] = canary.NewFinder(text)
	}
	return func(message []byte) (held []string) {
		if !all.In(message) {
			return nil
		}
		for i, finder := range each {
			if finder.In(message) {
				held = append(held, canaries[i])
			}
		}
		return held
	}
}
