// Package windows tests what the program does on Windows alone. Elsewhere it is empty.
package windows
