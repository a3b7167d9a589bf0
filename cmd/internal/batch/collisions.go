package batch

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"slices"
)

// fileRoles maps each file to what the run does with it.
type fileRoles struct {
	paths resolver
	roles map[string]string
	// inputs catches the aliases that no path reveals: a mapped drive, a redirection.
	inputs map[sizeAndTime][]fs.FileInfo
}

type sizeAndTime struct{ size, modified int64 }

func sizeAndTimeOf(info fs.FileInfo) sizeAndTime {
	return sizeAndTime{info.Size(), info.ModTime().UnixNano()}
}

func (r *run) inputRoles() fileRoles {
	c := fileRoles{r.paths, map[string]string{}, map[sizeAndTime][]fs.FileInfo{}}
	for _, t := range r.tasks {
		c.read(t.source)
	}
	for _, name := range r.AlsoReads {
		c.read(newSource(name, name))
	}
	return c
}

func (r *run) checkCollisions() error {
	c := r.inputRoles()
	if err := c.write(r.named(r.Log), "the log"); err != nil {
		return fmt.Errorf("%w; give --log another name", err)
	}
	if r.shared != nil {
		if err := c.write(r.shared.destination, "the output"); err != nil {
			return fmt.Errorf("%w; give -o another name", err)
		}
	}
	if err := c.write(r.script.destination, "the load script"); err != nil {
		return fmt.Errorf("%w; give --load-script another name", err)
	}
	if folder := r.OutDir + r.SplitDir; isRegularFile(folder) {
		return fmt.Errorf("%s is a file, but a folder is needed", folder)
	}
	var err error
	for _, side := range []string{r.Rejects, r.Report} {
		if r.several && isRegularFile(side) {
			err = cmp.Or(err, c.write(r.named(side), "the rejects or report"))
		}
	}
	for _, t := range r.tasks { // a missing input too, since its failure clears away what is under its names
		if !r.InPlace {
			err = cmp.Or(err, c.write(destination{name: t.firstOutput()}, "the output of "+t.name))
		}
		err = cmp.Or(err, c.write(t.rejects, "the rejects of "+t.name), c.write(t.report, "the report on "+t.name))
	}
	if err != nil {
		return fmt.Errorf("%w; nothing was written", err)
	}
	return nil
}

func (c fileRoles) read(s source) {
	if !s.isRegular() {
		return
	}
	c.inputs[sizeAndTimeOf(s.info)] = append(c.inputs[sizeAndTimeOf(s.info)], s.info)
	if !s.isStdin() {
		c.roles[c.paths.key(s.path())] = "an input"
	}
}

func (c fileRoles) write(d destination, role string) error {
	if d.name == "" || d.device {
		return nil
	}
	earlier := ""
	if d.stream == nil {
		key := c.paths.key(d.name)
		earlier, c.roles[key] = c.roles[key], role
	}
	if earlier == "" && c.isInput(d) {
		earlier = "an input"
	}
	if earlier != "" {
		return fmt.Errorf("%s would be both %s and %s", d.name, earlier, role)
	}
	return nil
}

func (c fileRoles) isInput(d destination) bool {
	info, err := os.Stat(d.name)
	if d.stream != nil {
		info, err = d.stream.Stat()
	}
	return err == nil && slices.ContainsFunc(c.inputs[sizeAndTimeOf(info)], func(input fs.FileInfo) bool { return os.SameFile(input, info) })
}
