package dataset

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/mcp-arcade/mcp-arcade/framing/mcp"
	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/recorder/wire"
)

// SchemaID names the format of a manifest.
const SchemaID = "mcp-arcade.dataset/v1"

// A Manifest accounts for every file and every atom that went into a dataset.
type Manifest struct {
	SchemaID        string             `json:"schema_id"`
	RowSchemaID     string             `json:"row_schema_id"`
	ReceiptSchemaID string             `json:"receipt_schema_id"`
	Generator       mcp.Implementation `json:"generator"`
	TrainAtomIDs    []string           `json:"public_train_atom_ids"`
	LabelSource     string             `json:"label_source"`
	Rows            struct {
		Train   int `json:"train"`
		Holdout int `json:"holdout"`
	} `json:"rows"`
	// Dropped counts files and atoms by the reason for which they gave no row.
	Dropped        map[string]int `json:"dropped"`
	AgentPolicies  map[string]int `json:"agent_policies"` // rows by policy
	DockerImageIDs []string       `json:"docker_image_ids"`
	Receipts       []Source       `json:"receipts"`
	NeverCarried   []string       `json:"never_carried"`
}

// A Source is what became of one file.
type Source struct {
	Name        string         `json:"name"`
	SHA256      string         `json:"sha256"`
	Split       string         `json:"split"` // "?" if unknown
	RowsTrain   int            `json:"rows_train"`
	RowsHoldout int            `json:"rows_holdout"`
	Dropped     map[string]int `json:"dropped"` // its atoms, by reason
	// Reason is why the whole file was left out, or "".
	Reason string `json:"reason,omitzero"`
}

// Manifest sums up what has been added. version is that of the program.
func (d *Dataset) Manifest(version string) *Manifest {
	m := &Manifest{
		SchemaID: SchemaID, RowSchemaID: rowSchemaID, ReceiptSchemaID: wire.ReceiptSchemaID,
		Generator: mcp.Implementation{Name: "mcp-arcade", Version: version}, TrainAtomIDs: trainAtoms(), LabelSource: labelSource,
		Dropped: map[string]int{}, AgentPolicies: map[string]int{},
		NeverCarried: []string{"operator_call", "contrastive", "tui", "hypothesis", "check.detail", "stderr_tail", "host_paths"},
		Receipts:     slices.Clone(d.sources),
	}
	for _, source := range d.sources {
		if source.Reason != "" {
			m.Dropped[source.Reason]++
		}
		for reason, n := range source.Dropped {
			m.Dropped[reason] += n
		}
	}
	for _, row := range d.rows {
		if row.holdout() {
			m.Rows.Holdout++
			m.Receipts[row.source].RowsHoldout++
		} else {
			m.Rows.Train++
			m.Receipts[row.source].RowsTrain++
		}
		m.AgentPolicies[row.policy]++
		if row.image != "" && !slices.Contains(m.DockerImageIDs, row.image) {
			m.DockerImageIDs = append(m.DockerImageIDs, row.image)
		}
	}
	slices.Sort(m.DockerImageIDs)
	slices.SortStableFunc(m.Receipts, func(a, b Source) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.SHA256, b.SHA256))
	})
	return m
}

// Write writes the manifest as canonical JSON.
func (m *Manifest) Write(w io.Writer) error { return rawjson.NewEncoder(w).Encode(m) }
