// Package style holds, as tests, the rules for the module's source that no linter has.
package style
