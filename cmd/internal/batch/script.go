package batch

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
)

// planScript refuses a load script that could not be run as it is.
func (r *run) planScript() error {
	r.script = &writer{destination: r.named(r.LoadScript), run: r}
	r.script.access = r.access
	outputs := []destination{}
	if r.shared != nil {
		outputs = append(outputs, r.shared.destination)
	} else {
		for _, t := range r.tasks {
			outputs = append(outputs, t.output)
		}
	}
	switch {
	case r.LoadScript == "":
		return nil
	case isFolder(r.LoadScript), endsInSeparator(r.LoadScript), isCompressed(r.LoadScript):
		return errors.New("--load-script names one plain file, which loads every output")
	case r.shared != nil && !r.shared.isFile():
		return errors.New("--load-script must name the file to load, so it needs -o, --out-dir or --in-place")
	}
	if at := slices.IndexFunc(outputs, func(d destination) bool { return isCompressed(d.name) }); at >= 0 {
		return errors.New("a load script cannot load " + outputs[at].name + ", which would be compressed")
	}
	return nil
}

// finishScript tells how to load the outputs that this run finished.
func (r *run) finishScript() error {
	var plans []*importer.Plan
	failed := false
	for _, t := range r.tasks {
		if failed = failed || t.result.Err != nil; t.result.Err == nil {
			plans = append(plans, t.loads...)
		}
	}
	text, notes, err := importer.Script(plans...)
	if err != nil || len(plans) == 0 {
		// Where outputs were replaced or set aside, an earlier script no longer matches them.
		r.dropScript(err != nil || failed && (r.OutDir != "" || r.Tables && r.several))
		return err
	}
	r.noteLoads()
	for _, note := range notes {
		r.notef("%s", r.FormatNote(note))
	}
	if r.LoadScript == "" {
		r.tell("To load what was written:\n"+text, "")
		return nil
	}
	_, err = io.WriteString(r.script, text)
	return cmp.Or(err, r.script.commit())
}

func (r *run) dropScript(stale bool) {
	name := r.script.name
	switch {
	case !r.script.isFile() || !isRegularFile(r.script.path):
	case stale:
		r.tell("", r.setAside(name, func() error { return safefile.Rename(r.script.path, r.script.path+staleSuffix) }))
	default:
		r.tell("", "  "+record.Printable(name)+" is from an earlier run\n")
	}
}

// noteLoads says each note once, however many files it is true of.
func (r *run) noteLoads() {
	var notes []string
	files := map[string][]string{}
	for _, t := range r.tasks {
		if t.result.Err != nil {
			continue
		}
		var hints []record.Hint
		for _, plan := range t.loads {
			hints = append(hints, plan.Notes()...)
		}
		for _, hint := range hints {
			note := r.FormatNote(hint)
			if named := files[note]; len(named) > 0 && named[len(named)-1] == t.name {
				continue
			}
			if files[note] = append(files[note], t.name); len(files[note]) == 1 {
				notes = append(notes, note)
			}
		}
	}
	for _, note := range notes {
		if names := files[note]; len(names) > 1 {
			r.notef("%s and %d more: %s", names[0], len(names)-1, note)
		} else {
			r.notef("%s: %s", names[0], note)
		}
	}
}
