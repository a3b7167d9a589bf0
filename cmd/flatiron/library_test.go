package main

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/compare"
	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
)

// withZeroOptions has, for each command, the program that does the same.
var withZeroOptions = map[string]func(context.Context, io.Writer, io.Reader) (batch.Counts, error){
	"normalize": func(ctx context.Context, w io.Writer, r io.Reader) (batch.Counts, error) {
		result, err := normalize.Run(ctx, w, r, normalize.Options{})
		return batch.Counts{Records: result.Records, Repaired: result.Repaired}, err
	},
	"parse": func(ctx context.Context, w io.Writer, r io.Reader) (batch.Counts, error) {
		reader, err := parse.Open(ctx, r, parse.Options{})
		if err != nil {
			return batch.Counts{}, err
		}
		err = parse.WriteXML(ctx, w, reader, reader.Names(), parse.XMLOptions{})
		return batch.Counts{Records: reader.Counts().Records}, err
	},
	"diff": func(ctx context.Context, w io.Writer, r io.Reader) (batch.Counts, error) {
		// The command adds only its wording.
		report := compare.NewText(w, compare.TextOptions{Limit: 20})
		summary, err := compare.Audit(ctx, r, compare.Options{Report: report, Subject: compare.Subject{File: "in.txt", Spell: flagOf}})
		return batch.Counts{Records: summary.Records, Differs: summary.Damaged > 0}, err
	},
}

func TestTheLibraryAgreesWithTheCommand(t *testing.T) {
	for name, c := range allCases(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, input := t.TempDir(), c.encoded(t)
			writeFile(t, filepath.Join(dir, "in.txt"), input)
			for command, program := range withZeroOptions {
				var output strings.Builder
				counts, err := program(t.Context(), &output, strings.NewReader(input))
				status, stdout, stderr := runOnCase(dir, command)
				if command == "diff" {
					stdout, _, _ = strings.Cut(stdout, "\nTo fix it:") // the fix is data, which the command spells
				}
				if want := statusOf(batch.Result{Err: err, Counts: counts}); status != int(want) || stdout != output.String() {
					t.Fatalf("%s: status %d and %q, but the library gives %d and %q", command, status, stdout, want, &output)
				}
				if err != nil {
					if !strings.Contains(stderr, explain(nil, "in.txt", err)) {
						t.Errorf("%s says %q, but the library %v", command, stderr, err)
					}
					continue
				}
				if command != "diff" { // its counts are in the report
					_, _, table := runOnCase(dir, command, "--dry-run")
					if want := fmt.Sprintf("in.txt %d %d 0", counts.Records, counts.Repaired); !strings.Contains(strings.Join(strings.Fields(table), " "), want) {
						t.Errorf("%s counts %q, but the library %s", command, table, want)
					}
				}
			}
		})
	}
}

func TestTheProgramInTheREADME(t *testing.T) {
	readme := repositoryPath(t, "README.md")
	source := filepath.Join(t.TempDir(), "main.go")
	writeFile(t, source, fencedBlocks(t, readme, "go")[0])
	run := exec.Command("go", "run", source)
	run.Dir, run.Stdin = filepath.Dir(readme), strings.NewReader(readFile(t, repositoryPath(t, "testdata/orders.csv")))
	var messages strings.Builder
	run.Stderr = &messages
	got, err := run.Output()
	if err != nil {
		t.Fatal(err, &messages)
	}
	want, _ := exec.Command("flatiron", "normalize", "--to", "ssis", repositoryPath(t, "testdata/orders.csv")).Output()
	if string(got) != string(want) || !strings.Contains(messages.String(), "3 records, 1 repaired") {
		t.Errorf("got %q and %q, want %q", got, &messages, want)
	}
}
