package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// An input is a generated file, with what is known to be in it.
type input struct {
	path string
	size int64
	// values is the digest of the data records, and awkward the number of them that hold a delimiter, quote or line break.
	values           digest
	records, awkward int
	header           bool
}

// A few megabytes of distinct records are repeated: too many for a branch predictor to learn.
const blockBytes = 4_000_000

func (b *bench) generate(s shape, size int) (*input, error) {
	name := fmt.Sprintf("%s-%d.csv", s.name, size)
	if b.inputs[name] != nil {
		return b.inputs[name], nil
	}
	g := generator{rand.New(rand.NewPCG(1, 1))}
	rows := [][]string{s.cells(g)}
	var header []byte
	if !s.noHeader {
		names := make([]string, len(rows[0]))
		for i := range names {
			names[i] = fmt.Sprint("c", i+1)
		}
		header = []byte(s.line(names) + s.lineEnd())
	}
	block := []byte(s.line(rows[0]) + s.lineEnd())
	for len(block) < min(size, blockBytes) {
		if s.page > 0 && len(rows)%s.page == 0 {
			block = append(block, header...)
		}
		rows = append(rows, s.cells(g))
		block = append(block, s.line(rows[len(rows)-1])+s.lineEnd()...)
	}
	if s.top != "" {
		header = append(header, s.top+s.lineEnd()...)
	}

	repeats := max(1, (size+len(block)/2)/len(block))
	in := &input{path: filepath.Join(b.folder, name), records: repeats * len(rows), header: !s.noHeader}
	for range repeats {
		for _, row := range rows {
			for _, cell := range row {
				in.values.add([]byte(cell))
			}
			if slices.ContainsFunc(row, needsQuotes) {
				in.awkward++
			}
		}
	}
	text := slices.Concat(header, bytes.Repeat(block, repeats))
	in.size, b.inputs[name] = int64(len(text)), in
	return in, os.WriteFile(in.path, text, 0o600)
}

// convert returns the same table as flatiron writes it with args, in a file with the extension.
func (b *bench) convert(in *input, args []string, extension string) (*input, error) {
	converted := *in
	converted.path = filepath.Join(b.folder, "converted"+extension)
	if out, err := exec.Command(b.flatiron, slices.Concat(args, []string{in.path, "-o", converted.path})...).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("flatiron %q: %w: %s", args, err, out)
	}
	info, err := os.Stat(converted.path)
	if err != nil {
		return nil, err
	}
	// A compressed file counts for the text that it holds.
	if !compressed(extension) {
		converted.size = info.Size()
	}
	return &converted, nil
}

func compressed(name string) bool { return filepath.Ext(name) == ".gz" || filepath.Ext(name) == ".zst" }
