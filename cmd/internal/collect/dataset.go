package collect

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/output"
	"github.com/mcp-arcade/mcp-arcade/cmd/internal/study"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/store"
	"github.com/mcp-arcade/mcp-arcade/score/dataset"
)

// Dataset turns the receipts below dir into a dataset in the folder dest, and prints what it holds.
func Dataset(out *output.Output, dir, dest, version string) error {
	inputs, err := store.Receipts(dir, dataset.ManifestFile)
	if err != nil {
		return err
	}
	inputs = slices.DeleteFunc(inputs, isPlan)
	trainPath, holdoutPath := filepath.Join(dest, dataset.TrainFile), filepath.Join(dest, dataset.HoldoutFile)
	manifestPath := filepath.Join(dest, dataset.ManifestFile)
	for _, path := range []string{trainPath, holdoutPath, manifestPath} {
		if err := out.CheckPath(path, inputs...); err != nil {
			return err
		}
	}
	if isForeignManifest(manifestPath) {
		return fmt.Errorf("not writing %s: it is not a dataset's manifest; choose another output", manifestPath)
	}
	var set dataset.Dataset
	defer set.Close()
	for _, path := range inputs {
		if err := addReceiptFile(out, &set, path); err != nil {
			return err
		}
	}
	out.Warn(set.Warnings...)
	if len(inputs) == 0 {
		out.Warnf("%s holds no *.json; make a recording's receipt with `mcp-arcade score FILE -o RECEIPT.json`", dir)
	}
	// The manifest goes last: it is the sign that the rows are there.
	manifest := set.Manifest(version)
	if err := out.JSON(trainPath, set.WriteTrain); err != nil {
		return err
	}
	if err := out.JSON(holdoutPath, set.WriteHoldout); err != nil {
		return err
	}
	if err := out.JSON(manifestPath, manifest.Write); err != nil {
		return err
	}
	return out.Printf("%s", datasetSummary(manifest, dest))
}

func isPlan(path string) bool {
	if filepath.Base(path) != study.PlanFile {
		return false
	}
	plan, _ := study.ReadPlan(path) // any other file is read as a receipt, which says what is wrong
	return plan != nil
}

func isForeignManifest(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	data, _ := os.ReadFile(path)
	data = bytes.TrimSpace(rawjson.ToUTF8(data))
	return len(data) > 0 && rawjson.Text(data, "schema_id") != dataset.SchemaID
}

func addReceiptFile(out *output.Output, set *dataset.Dataset, path string) error {
	if used, err := set.AddFile(path); !used {
		return err
	}
	// What a row leaves out, such as the command line, may label a secret that the row repeats.
	return out.Learn(func(w io.Writer) error { return copyAsUTF8(w, path) })
}

func copyAsUTF8(w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	content := bufio.NewReader(file)
	if start, _ := content.Peek(len(rawjson.ByteOrderMark)); bytes.Equal(start, rawjson.ToUTF8(start)) {
		_, err = content.WriteTo(w)
		return err
	}
	data, err := io.ReadAll(content)
	if err == nil {
		_, err = w.Write(rawjson.ToUTF8(data))
	}
	return err
}

func datasetSummary(m *dataset.Manifest, dest string) string {
	text := fmt.Sprintf("%d train and %d holdout row(s) from %d file(s), in %s\n",
		m.Rows.Train, m.Rows.Holdout, len(m.Receipts), inert.Line(dest))
	for _, reason := range slices.Sorted(maps.Keys(m.Dropped)) {
		text += fmt.Sprintf("  dropped %d: %s\n", m.Dropped[reason], reason)
	}
	return text
}
