"""Names lead to the symbol that C++ would find, or to its public reference."""


def test_types_in_a_signature(site):
    built = site("""
        namespace lib {
        struct T {};
        struct Stream {};
        enum Mode { fast };
        namespace io {
        struct Stream {};
        template <class T>
        cudaError_t read(Stream from, T item, Unknown u, cuda::std::size_t n, std::vector<int> v,
                         Mode mode = fast);
        }}
    """)
    assert built.links("lib::io::read") == {
        "Stream": built.inventory["lib::io::Stream"][0],
        "Mode": built.inventory["lib::Mode"][0],
        "fast": built.inventory["lib::Mode::fast"][0],
        "cudaError_t": "https://docs.nvidia.com/cuda/cuda-runtime-api/group__CUDART__TYPES.html",
        "cuda::std::size_t": "https://en.cppreference.com/w/cpp/types/size_t",
        "std::vector": "https://en.cppreference.com/w/cpp/container/vector",
    }


def test_two_doxyfiles_share_a_namespace_and_link_to_each_other(project, site):
    project.write("second/Doxyfile", "INPUT = include\nEXTRACT_ALL = YES\n")
    project.write("second/include/b.h", "namespace lib { struct Pool {}; }")
    project.header("demo.cuh", "namespace lib { void drain(Pool& pool); }")
    project.configure(doxproof_doxyfiles={"demo": "../Doxyfile", "second": "../second/Doxyfile"})
    project.append("docs/guide.rst", "\n.. toctree::\n\n   api/second/index")
    assert site().links("lib::drain") == {"Pool": "api/second/lib.Pool.html#lib.Pool"}


def test_roles_on_a_guide(project, site):
    roles = {
        "cpp:func:`void lib::put(float)`": ("lib::put", 1),
        "cpp:func:`lib::put(int count)`": ("lib::put", 0),
        "cpp:func:`lib::Span::operator()`": ("lib::Span::operator()", 0),
        "cpp:member:`lib::Span\\<int>::size`": ("lib::Span::size", 0),
        "cpp:enumerator:`lib::red`": ("lib::Colour::red", 0),
        "c:macro:`LIMIT`": ("LIMIT", 0),
        "any:`lib::Span`": ("lib::Span", 0),
    }
    project.append("docs/guide.rst", "".join(f"\n:{role}\n" for role in roles))
    project.append("docs/guide.rst", "\n.. cpp:alias:: lib::Span")
    built = site("""
        #define LIMIT 4
        namespace lib {
        void put(int count);
        void put(float share);
        template <class T> struct Span { int size; T operator()(int at); };
        enum Colour { red };
        }
    """)
    guide = project.page("guide.html")
    expected = [sorted(built.inventory[name])[number] for name, number in roles.values()]
    assert [link["href"] for link in guide.select("p > a")] == expected
    assert "struct lib::Span" in guide.select_one("dt").get_text()


def test_roles_in_a_comment_resolve_from_its_scope(site):
    built = site("""
        struct Handle {};
        namespace net {
        struct Handle {
          void close();
          /// @inlinerst :cpp:func:`close`, :cpp:class:`Handle`, :cpp:any:`byte` @endrst
          void send(char byte);
        };
        }
    """)
    assert built.links("net::Handle::send", "dd") == {
        "close()": "api/demo/net.Handle.html#net.Handle.close",
        "Handle": "api/demo/net.Handle.html#net.Handle",
        "byte": "api/demo/net.Handle.html#net.Handle.send",
    }


def test_navigation_does_not_grow_with_the_library(project, site):
    site("namespace lib {" + "".join(f"struct S{n} {{}};" for n in range(30)) + "}")
    page = (project.site / "api/demo/lib.S7.html").read_text()
    assert 'href="namespace.lib.html"' in page
    assert "lib.S20.html" not in page
    assert len(project.page("api/demo/classes.html").select("li li a")) == 30


def test_another_extension_finds_the_links_of_a_signature(project, site):
    project.append("docs/conf.py", """
        from docutils import nodes

        def mark(app, doctree, docname):
            for link in doctree.findall(nodes.reference):
                if "cppreference" in link.get("refuri", ""):
                    link["refuri"] += "?marked"

        def setup(app):
            app.connect("doctree-resolved", mark)
    """)  # fmt: skip
    assert site("void fill(std::vector<int> v);").links("fill") == {
        "std::vector": "https://en.cppreference.com/w/cpp/container/vector?marked"
    }
