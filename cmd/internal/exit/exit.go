// Package exit holds the command's exit statuses, and the error that carries one.
package exit

import "fmt"

// A finished run is 0, even with failed atoms; proxy exits with its target's status.
const (
	Fault = 1 // a refusal too, and any error that is not an [Error]
	Usage = 2
	Check = 3
)

// An Error ends the program with a status. Without Err it is silent.
type Error struct {
	Status int
	Err    error
	Hint   string
	// Quote is text from a server or a client that explains the error.
	Quote string
}

func (e *Error) Error() string { return fmt.Sprint(e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Usagef returns an error in the command line.
func Usagef(format string, args ...any) error {
	return &Error{Status: Usage, Err: fmt.Errorf(format, args...)}
}
