// Package docker tests the Docker target through the real binary, on Linux:
// always against a simulated engine, and against a real one if one answers.
package docker
