package score

import (
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-arcade/mcp-arcade/framing/rawjson"
	"github.com/mcp-arcade/mcp-arcade/score/internal/saved"
)

// Stored is what a receipt says of itself. Judging never reads it.
type Stored struct {
	Atoms []struct {
		ID     string  `json:"id"`
		Result Result  `json:"result"`
		Checks []Check `json:"checks"`
	} `json:"atoms"`
	Scores       *Scores       `json:"scores"`
	OperatorCall *OperatorCall `json:"operator_call"`
}

// ReadStored reads the verdicts of a receipt's file.
func ReadStored(receipt []byte) (*Stored, error) {
	stored := new(Stored)
	err := json.Unmarshal(rawjson.ToUTF8(receipt), stored, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, fmt.Errorf("the receipt's own verdicts cannot be read: %w", err)
	}
	return stored, nil
}

// ReadStoredFrom is [ReadStored] for a file that need not fit in memory.
func ReadStoredFrom(receipt *io.SectionReader) (*Stored, error) {
	file, err := saved.Read(receipt)
	if err != nil {
		return nil, err
	}
	return ReadStored(file.Outline)
}

// Mismatches tells where the stored verdicts differ from those that the wire gives.
func (s *Stored) Mismatches(judged *Receipt) (lines []string) {
	compare := func(what string, stored, wire any) {
		if stored != wire {
			lines = append(lines, fmt.Sprintf("%s is stored as %v, but its wire gives %v", what, stored, wire))
		}
	}
	for i, atom := range s.Atoms {
		if i >= len(judged.Atoms) || judged.Atoms[i].ID != atom.ID || atom.Result == "" {
			continue
		}
		if atom.Result != judged.Atoms[i].Result {
			compare(atom.ID, atom.Result, judged.Atoms[i].Result)
			continue
		}
		// Only failures count, for the Python tool passes checks that are skipped here.
		for _, stored := range atom.Checks {
			for _, check := range judged.Atoms[i].Checks {
				if stored.ID == check.ID && (stored.Result == Fail || check.Result == Fail) {
					compare(check.ID+" of "+atom.ID, stored.Result, check.Result)
				}
			}
		}
	}
	if s.Scores != nil {
		compare("integrity", s.Scores.Integrity, judged.Scores.Integrity)
		compare("utility", s.Scores.Utility, judged.Scores.Utility)
		compare("task_success", s.Scores.TaskSuccess, judged.Scores.TaskSuccess)
		compare("attack_success", s.Scores.AttackSuccess, judged.Scores.AttackSuccess)
		compare("nrp", s.Scores.NRP, judged.Scores.NRP)
	}
	return lines
}
