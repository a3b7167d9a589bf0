package main

import (
	"cmp"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

const mainPackage = "./cmd/flatiron"

// A release is what the packages of all systems have in common.
type release struct {
	// version has no leading v.
	version string
	// date is the commit's, so that building twice gives the same bytes.
	date        time.Time
	scratch     string
	manual      file
	completions []file
	documents   []file
}

var completionFiles = []struct{ shell, name, debianPath string }{
	{"bash", "flatiron.bash", "usr/share/bash-completion/completions/flatiron"},
	{"zsh", "_flatiron", "usr/share/zsh/vendor-completions/_flatiron"},
	{"fish", "flatiron.fish", "usr/share/fish/vendor_completions.d/flatiron.fish"},
	{"powershell", "flatiron.ps1", "usr/share/flatiron/flatiron.ps1"},
}

func newRelease(version, scratch string) (*release, error) {
	r := &release{version: strings.TrimPrefix(version, "v"), scratch: scratch, date: time.Now(), manual: file{name: "flatiron.1"}}
	program, err := r.build(runtime.GOOS, runtime.GOARCH)
	if err != nil {
		return nil, err
	}
	if err := r.readStamp(program); err != nil {
		return nil, err
	}
	if r.manual.data, err = output(exec.Command(program, "help", "--man")); err != nil {
		return nil, err
	}
	for _, c := range completionFiles {
		script, err := output(exec.Command(program, "completion", c.shell))
		if err != nil {
			return nil, err
		}
		r.completions = append(r.completions, file{name: c.name, data: script})
	}
	if r.documents, err = readFiles("README.md", "CHANGELOG.md", "LICENSE*", "docs/*.*", "testdata/*.*"); err != nil {
		return nil, err
	}
	notices, err := licenses()
	r.documents = append(r.documents, file{name: "THIRD-PARTY.txt", data: notices})
	return r, err
}

// build leaves out the cli library's Markdown support, which would slow every start.
func (r *release) build(system, arch string) (path string, err error) {
	path = filepath.Join(r.scratch, "flatiron")
	if system == "windows" {
		path += ".exe"
	}
	flags := "-s -w"
	if r.version != "" {
		flags += " -X main.version=v" + r.version
	}
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=true", "-tags=urfave_cli_no_docs", "-ldflags="+flags, "-o", path, mainPackage)
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	_, err = output(build)
	return path, err
}

// readStamp takes the version and the date that the go command found in git.
func (r *release) readStamp(program string) error {
	info, err := buildinfo.ReadFile(program)
	if err != nil {
		return err
	}
	r.version = cmp.Or(r.version, strings.TrimPrefix(info.Main.Version, "v"))
	if !regexp.MustCompile(`^\d+\.\d+\.\d+[-+.a-zA-Z0-9]*$`).MatchString(r.version) {
		return fmt.Errorf("%s is no version; give one such as -version v1.2.0", r.version)
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.time" {
			r.date, err = time.Parse(time.RFC3339, setting.Value)
		}
	}
	return err
}

// licenses gathers the notices that must go with the code of Go and the libraries.
func licenses() ([]byte, error) {
	const folders = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{else}}Go {{.Root}}{{end}}"
	list, err := output(exec.Command("go", "list", "-deps", "-tags=urfave_cli_no_docs", "-f", folders, mainPackage))
	if err != nil {
		return nil, err
	}
	var text []byte
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(list)))) {
		module, folder, found := strings.Cut(strings.TrimSpace(line), " ")
		if !found {
			continue
		}
		notices, err := readFiles(filepath.Join(folder, "LICENSE*"))
		if err != nil {
			return nil, err
		}
		for _, notice := range notices {
			text = fmt.Appendf(text, "== %s ==\n\n%s\n", module, notice.data)
		}
	}
	return text, nil
}

func readFiles(patterns ...string) (files []file, err error) {
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name: filepath.ToSlash(path), data: data})
		}
	}
	return files, nil
}

func output(command *exec.Cmd) ([]byte, error) {
	command.Stderr = os.Stderr
	text, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", command, err)
	}
	return text, nil
}
