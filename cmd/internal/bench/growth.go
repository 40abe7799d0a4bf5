package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing"
	"github.com/mcp-arcade/mcp-arcade/recorder"
)

const menuTools, toolSize = 100, 2 << 10

// A menuShape names the tool at an index of a page, and tells the page that last reworded it.
type menuShape func(page, index int) (name string, version int)

func oneToolDiffers(page, index int) (string, int) {
	if index > 0 {
		page = 0
	}
	return fmt.Sprint("tool_", index), page
}

func everyToolIsNew(page, index int) (string, int) {
	return fmt.Sprintf("tool_%d_%d", page, index), page
}

// measureMenus scores distinct menus at a usual size and at ten times that.
func (w workDir) measureMenus() error {
	printHead("`score -o`, peak memory and time", "200 MiB of menus", "2,000 MiB")
	for _, row := range []struct {
		title string
		shape menuShape
	}{{"Pages that differ in one tool", oneToolDiffers}, {"Pages whose every tool is new", everyToolIsNew}} {
		cells := []string{row.title}
		for _, size := range []int{200 << 20, 2000 << 20} {
			if err := w.recordMenus("menus.jsonl", size/(menuTools*toolSize), row.shape); err != nil {
				return err
			}
			cost, err := w.cost("score", "menus.jsonl", "-o", os.DevNull)
			if err = errors.Join(err, os.Remove(w.path("menus.jsonl"))); err != nil {
				return err
			}
			cells = append(cells, cost.String())
		}
		printRow(cells...)
	}
	return nil
}

// recordMenus writes a session with one call. Each later listing is announced, so no change ends the comparing.
func (w workDir) recordMenus(file string, pages int, shape menuShape) error {
	out, err := recorder.Create(w.path(file), recorder.Header{ID: recorder.NewID(), Mode: recorder.Proxied})
	if err != nil {
		return err
	}
	say := func(from recorder.Side, format string, args ...any) {
		body := fmt.Appendf(nil, `{"jsonrpc":"2.0",`+format+"}", args...)
		err = cmp.Or(err, out.Frames(recorder.Frame{From: from, Frame: framing.Frame{Body: body, Tail: []byte("\n")}}))
	}
	const tool = `{"name":%q,"description":"Version %d. %s","inputSchema":{"type":"object","properties":{"text":{"type":"string"}}}}`
	prose := strings.Repeat("Looks a key up. ", toolSize)[:toolSize-len(tool)]
	for page := 0; page < pages && err == nil; page++ {
		tools := make([]string, menuTools)
		for i := range tools {
			name, version := shape(page, i)
			tools[i] = fmt.Sprintf(tool, name, version, prose)
		}
		if page == 1 {
			name, _ := shape(0, 0)
			say(recorder.SeatSide, `"id":"call","method":"tools/call","params":{"name":%q}`, name)
			say(recorder.TargetSide, `"id":"call","result":{"content":[]}`)
		}
		if page > 0 {
			say(recorder.TargetSide, `"method":"notifications/tools/list_changed"`)
		}
		say(recorder.SeatSide, `"id":%d,"method":"tools/list"`, page)
		say(recorder.TargetSide, `"id":%d,"result":{"tools":[%s]}`, page, strings.Join(tools, ","))
	}
	return errors.Join(err, out.Close())
}

// measureReceipts reads receipts of tens and of hundreds of MiB.
func (w workDir) measureReceipts() error {
	printHead("Peak memory and time", "Receipt", "`receipt`", "`dataset`")
	for _, row := range []struct {
		title, tool string
		calls       int
	}{
		{"20,000 short calls", "echo", 20_000}, {"200,000 short calls", "echo", 200_000},
		{"20 results of 1 MiB", "source", 20}, {"200 results of 1 MiB", "source", 200},
	} {
		const recording, receipt = "calls.jsonl", "receipts/r.json"
		if err := errors.Join(os.MkdirAll(w.path("receipts"), 0o700), w.record(recording, row.tool, row.calls)); err != nil {
			return err
		}
		_, errScore := w.cost("score", recording, "--split", "train", "-o", receipt)
		info, errStat := os.Stat(w.path(receipt))
		printing, errPrint := w.cost("receipt", receipt)
		rows, errRows := w.cost("dataset", "receipts", "-o", "rows")
		err := cmp.Or(errScore, errStat, errPrint, errRows, os.Remove(w.path(recording)), os.RemoveAll(w.path("receipts")), os.RemoveAll(w.path("rows")))
		if err != nil {
			return err
		}
		printRow(row.title, fmt.Sprintf("%d MiB", info.Size()>>20), printing.String(), rows.String())
	}
	return nil
}
