package batch

import (
	"os"
	"path/filepath"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
	"github.com/flatiron/flatiron/cmd/internal/terminal"
)

// A destination is a file to write. The zero value is none.
type destination struct {
	name string
	// path is name with its links followed.
	path string
	// stream is set for standard output and error, and device for other things that are not files.
	stream *os.File
	device bool
	// inFolder is set when we chose the name, and make its folder.
	inFolder bool
	// access is that of the inputs which the file is made from.
	access safefile.Access
}

func (d destination) isFile() bool { return d.name != "" && d.stream == nil && !d.device }

// sideDestination places a side output. In a batch each input has its own, since they
// may differ in encoding, and a rerun must not lose those of the files that it skips.
func (r *run) sideDestination(given, name string) destination {
	switch d := r.named(given); {
	case isFolder(given), endsInSeparator(given):
	case !r.several || !d.isFile():
		return d
	case filepath.Ext(given) != "" || isRegularFile(given): // as after a night on which a shell found one file
		return r.inFolder(filepath.Dir(given), filepath.Base(given)+"."+name)
	}
	return r.inFolder(given, name)
}

func (r *run) inFolder(folder, name string) destination {
	name = filepath.Join(folder, name)
	return destination{name: name, path: r.paths.resolve(name), inFolder: true}
}

func (r *run) named(name string) destination {
	switch name {
	case "":
		return destination{}
	case standardStream:
		return destination{name: "standard output", stream: os.Stdout}
	}
	switch info, err := os.Stat(name); {
	case err != nil:
	case !info.Mode().IsRegular():
		return destination{name: name, device: true}
	case isSameFile(os.Stdout, info): // such as /dev/stdout, redirected
		return destination{name: name, stream: os.Stdout}
	case isSameFile(os.Stderr, info):
		return destination{name: name, stream: os.Stderr}
	}
	return destination{name: name, path: r.paths.resolve(name)}
}

func (d destination) isTerminal() bool {
	if d.stream != nil {
		return terminal.Is(d.stream)
	}
	if info, err := os.Stat(d.name); err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	device, err := os.OpenFile(d.name, os.O_WRONLY, 0)
	if err != nil {
		return false
	}
	defer device.Close()
	return terminal.Is(device)
}
