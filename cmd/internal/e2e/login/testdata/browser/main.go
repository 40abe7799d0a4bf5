// Command browser follows the link in its last argument, as a user who consents to
// everything. It appends its arguments and environment to the file that BROWSER_LOG names.
package main

import (
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
)

func main() {
	if name := os.Getenv("BROWSER_LOG"); name != "" {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Fprintf(file, "%s\n%s\n", strings.Join(os.Args[1:], " "), strings.Join(os.Environ(), "\n"))
	}
	if _, err := http.Get(os.Args[len(os.Args)-1]); err != nil {
		log.Fatal(err)
	}
}
