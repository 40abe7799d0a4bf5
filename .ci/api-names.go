// Command api-names prints each name that another program can use from the module
// in the working directory, as recorder.Writer or recorder.Writer.Close. It serves
// .ci/api, because apidiff reports a new package or type without what is in it.
package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: api-names MODULE")
	}
	l := lister{prefix: os.Args[1] + "/", seen: map[*types.TypeName]bool{}}

	exportFiles := map[string]string{}
	var public []string
	for line := range strings.Lines(goList("{{.ImportPath}}\t{{.Name}}\t{{.Export}}")) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		path, name := fields[0], fields[1]
		exportFiles[path] = fields[2]
		if l.inModule(path) && !isInternal(path) && name != "main" && exportFiles[path] != "" {
			public = append(public, path)
		}
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exportFiles[path])
	})
	for _, path := range public {
		pkg, err := packages.Import(path)
		if err != nil {
			log.Fatal(err)
		}
		l.printPackage(pkg)
	}
}

func goList(format string) string {
	list := exec.Command("go", "list", "-deps", "-export", "-f", format, "./...")
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		log.Fatal("go list: ", err)
	}
	return string(out)
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

type lister struct {
	prefix string                   // the module's path, and a slash
	seen   map[*types.TypeName]bool // hidden types whose members are printed
}

func (l lister) inModule(path string) bool { return strings.HasPrefix(path+"/", l.prefix) }

func (l lister) nameOf(object types.Object) string {
	return strings.TrimPrefix(object.Pkg().Path(), l.prefix) + "." + object.Name()
}

func (l lister) printPackage(pkg *types.Package) {
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		fmt.Println(l.nameOf(object))
		if _, isType := object.(*types.TypeName); isType {
			l.printMembers(l.nameOf(object), object.Type())
		} else {
			l.printExposed(l.nameOf(object), object.Type())
		}
	}
}

// printMembers prints a type's exported methods and fields, promoted ones too.
func (l lister) printMembers(name string, t types.Type) {
	receiver := t
	if !types.IsInterface(t) {
		receiver = types.NewPointer(t)
	}
	for method := range types.NewMethodSet(receiver).Methods() {
		if method.Obj().Exported() {
			l.printMember(name, method.Obj())
		}
	}
	l.printExposed(name, t.Underlying())
}

func (l lister) printMember(owner string, member types.Object) {
	name := owner + "." + member.Name()
	fmt.Println(name)
	l.printExposed(name, member.Type())
}

// printExposed prints what a value of type t gives access to, and no exported type
// accounts for: the fields of a struct, and the members of an unexported or internal type.
func (l lister) printExposed(name string, t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			l.printExposed(name, argument)
		}
		object := t.Obj()
		if l.isHidden(object) && !l.seen[object] {
			l.seen[object] = true
			l.printMembers(l.nameOf(object), t)
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() {
				l.printMember(name, field)
			} else if field.Embedded() {
				l.printExposed(name, field.Type())
			}
		}
	case *types.Signature:
		l.printExposed(name, t.Params())
		l.printExposed(name, t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			l.printExposed(name, v.Type())
		}
	case *types.Map:
		l.printExposed(name, t.Key())
		l.printExposed(name, t.Elem())
	case interface{ Elem() types.Type }: // a pointer, slice, array or channel
		l.printExposed(name, t.Elem())
	}
}

func (l lister) isHidden(object *types.TypeName) bool {
	pkg := object.Pkg()
	return pkg != nil && l.inModule(pkg.Path()) && (!object.Exported() || isInternal(pkg.Path()))
}
