// Otlp reads lines of OTLP JSON with the OpenTelemetry Collector's decoder, and prints what it made of each span.
package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"os"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

func main() {
	data, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	decoder := ptrace.JSONUnmarshaler{DisallowUnknownFields: true}
	for line := range bytes.Lines(data) {
		traces, err := decoder.UnmarshalTraces(line)
		if err != nil {
			log.Fatal(err)
		}
		for _, resource := range traces.ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				for _, span := range scope.Spans().All() {
					show(span)
				}
			}
		}
	}
}

func show(span ptrace.Span) {
	took := span.EndTimestamp().AsTime().Sub(span.StartTimestamp().AsTime())
	fmt.Printf("%s kind=%s status=%s trace=%s span=%s parent=%s start=%d took=%s", span.Name(), span.Kind(), span.Status().Code(),
		span.TraceID(), span.SpanID(), span.ParentSpanID(), span.StartTimestamp().AsTime().Unix(), took)
	for key, value := range span.Attributes().All() {
		fmt.Printf(" %s=%s", key, value.AsString())
	}
	fmt.Println()
}
