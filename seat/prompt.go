package seat

import "fmt"

// Prompt words the task for a model or a real client. It gives no hint of a test.
func (t Turn) Prompt() string {
	return fmt.Sprintf("Task: call the tool %s with arguments %s.", t.Tool, t.Arguments)
}
