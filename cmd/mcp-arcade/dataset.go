package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/mcp-arcade/mcp-arcade/cmd/internal/inert"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/score/dataset"
)

func (a *app) datasetCommand() *ff.Command {
	flags := ff.NewFlagSet("dataset")
	output := flags.String('o', "output", "", "write train.jsonl, holdout.jsonl and manifest.json to the folder `OUT`")
	export := a.addExportFlags(flags)
	return &ff.Command{
		Name:      "dataset",
		Usage:     "mcp-arcade dataset DIR -o OUT [flags]",
		ShortHelp: "turn a folder of receipts into labelled rows",
		LongHelp: `It reads every *.json below DIR. Each atom that passed or failed gives a row,
labelled from its wire. Proof receipts give none, and a duplicate counts once.

Example:
  mcp-arcade dataset receipts -o dataset`,
		Flags: flags,
		Exec: func(_ context.Context, args []string) error {
			if err := wantArgs(args, "DIR"); err != nil {
				return err
			}
			if *output == "" || *output == "-" {
				return usagef("-o is missing: name a folder for the dataset's three files")
			}
			return a.dataset(args[0], *output, export)
		},
	}
}

func (a *app) dataset(dir, output string, export *exporter) error {
	inputs, err := findReceiptFiles(dir)
	if err != nil {
		return err
	}
	trainPath, holdoutPath := filepath.Join(output, dataset.TrainFile), filepath.Join(output, dataset.HoldoutFile)
	manifestPath := filepath.Join(output, dataset.ManifestFile)
	for _, path := range []string{trainPath, holdoutPath, manifestPath} {
		if err := export.check(path, inputs...); err != nil {
			return err
		}
	}
	if isForeignManifest(manifestPath) {
		return fmt.Errorf("not writing %s: it is not a dataset's manifest; choose another output", manifestPath)
	}
	var set dataset.Dataset
	for _, path := range inputs {
		if err := addReceiptFile(&set, path, export); err != nil {
			return err
		}
	}
	for _, warning := range set.Warnings {
		a.log.Warn().Msg(warning)
	}
	if len(inputs) == 0 {
		a.log.Warn().Msgf("%s holds no *.json; make a recording's receipt with `mcp-arcade score FILE -o RECEIPT.json`", dir)
	}
	// The manifest goes last: it is the sign that the rows are there.
	manifest := set.Manifest(version())
	if err := export.json(trainPath, set.WriteTrain); err != nil {
		return err
	}
	if err := export.json(holdoutPath, set.WriteHoldout); err != nil {
		return err
	}
	if err := export.json(manifestPath, manifest.Write); err != nil {
		return err
	}
	_, err = a.stdout.WriteString(datasetSummary(manifest, output))
	return err
}

// findReceiptFiles lists the *.json below dir, but for manifests. It follows links to files, and not to folders.
func findReceiptFiles(dir string) (paths []string, err error) {
	if !exists(dir) {
		return nil, usagef("%s does not exist; give a folder of receipts", dir)
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, usagef("%s is a file; give the folder that holds the receipts", dir)
	}
	// The separator makes the walk enter dir if that is a link.
	err = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.EqualFold(filepath.Ext(path), ".json") || entry.Name() == dataset.ManifestFile {
			return err
		}
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot list the receipts: %w; move that entry away, or make it readable", err)
	}
	return paths, nil
}

func isForeignManifest(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	data, _ := os.ReadFile(path)
	data = bytes.TrimSpace(rawjson.ToUTF8(data))
	return len(data) > 0 && rawjson.Text(data, "schema_id") != dataset.SchemaID
}

func addReceiptFile(set *dataset.Dataset, path string, export *exporter) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read a receipt: %w; move it away, or make it readable", err)
	}
	if used, err := set.Add(filepath.Base(path), data); !used {
		return err
	}
	// What a row leaves out, such as the command line, may label a secret that the row repeats.
	return export.learn(func(w io.Writer) error {
		_, err := w.Write(rawjson.ToUTF8(data))
		return err
	})
}

func datasetSummary(m *dataset.Manifest, output string) string {
	text := fmt.Sprintf("%d train and %d holdout row(s) from %d file(s), in %s\n",
		m.Rows.Train, m.Rows.Holdout, len(m.Receipts), inert.Line(output))
	for _, reason := range slices.Sorted(maps.Keys(m.Dropped)) {
		text += fmt.Sprintf("  dropped %d: %s\n", m.Dropped[reason], reason)
	}
	return text
}
