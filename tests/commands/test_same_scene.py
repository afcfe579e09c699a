"""One small scene, written in every format that kiln reads, must cook to the same triangles.

The scene is a tetrahedron with no symmetry, so a mirror, a wrong up axis or a wrong winding would each show.
"""

import base64
import json
import struct
from pathlib import Path

import pytest
from programs import cook, kiln, write

POINTS = [(1, 0, 0), (3, 0, 0), (1, 3, 0), (1, 0, 4)]  # Y-up, right-handed
FACES = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]  # anticlockwise
Z_UP = [(x, -z, y) for x, y, z in POINTS]
LEFT_HANDED = [(x, y, -z) for x, y, z in POINTS]
CLOCKWISE = [face[::-1] for face in FACES]


def each(pattern, rows, between="\n"):
    return between.join(pattern.format(*row, i=i) for i, row in enumerate(rows))


def packed(layout, rows):
    return b"".join(struct.pack(layout, *row) for row in rows)


def obj():
    return each("v {} {} {}\n", POINTS) + each("f {} {} {}", [[index + 1 for index in face] for face in FACES])


def vrml1():
    points, faces = each("{} {} {},", POINTS), each("{} {} {} -1", FACES)
    return f"#VRML V1.0 ascii\nCoordinate3 {{ point [{points}] }} IndexedFaceSet {{ coordIndex [{faces}] }}"


def vrml97():
    fields = f"coord Coordinate {{ point [{each('{} {} {},', POINTS)}] }} coordIndex [{each('{} {} {} -1', FACES)}]"
    return f"#VRML V2.0 utf8\nShape {{ geometry IndexedFaceSet {{ {fields} }} }}"


def ase():
    points, faces = each("*MESH_VERTEX {i} {} {} {}", Z_UP), each("*MESH_FACE {i}: A: {} B: {} C: {}", FACES)
    mesh = f"*MESH {{ *MESH_VERTEX_LIST {{ {points} }} *MESH_FACE_LIST {{ {faces} }} }}"
    return f'*3DSMAX_ASCIIEXPORT 200\n*GEOMOBJECT {{ *NODE_NAME "t" {mesh} }}'


def ice():
    """The oldest versions that kiln reads, with the y and z of the Direct3D option."""
    main = b"MAIN" + struct.pack("<I4I6f11I", 1, 0, 0, 30, 160, *[0] * 6, 1, *[0] * 10)
    node = b"t\0" + struct.pack("<3iB10fIBB", 0, -1, -1, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 1, 1) + b"\0"
    swapped = [(x, z, y) for x, y, z in Z_UP]
    geometry = struct.pack("<5IB", 4, 4, 0, 0, 1, 1) + packed("<3f", swapped) + packed("<3I", FACES)
    mesh = b"MESH" + struct.pack("<I", 3) + node + bytes(6) + geometry + b"\xff" * 16 + bytes(16) + bytes(4)
    return b"ZCB!" + struct.pack("<HH", 0x1000, 0) + main + mesh


def three_ds():
    def chunk(kind, data):
        return struct.pack("<HI", kind, len(data) + 6) + data

    mesh = chunk(0x4110, b"\4\0" + packed("<3f", Z_UP)) + chunk(0x4120, b"\4\0" + packed("<3Hxx", FACES))
    return chunk(0x4D4D, chunk(0x3D3D, chunk(0x4000, b"t\0" + chunk(0x4100, mesh))))


def md5():
    mesh = [
        'mesh { shader "t" numverts 4',
        each("vert {i} ( 0 0 ) {i} 1", Z_UP),
        "numtris 4\n" + each("tri {i} {} {} {}", CLOCKWISE),
        "numweights 4\n" + each("weight {i} 0 1 ( {} {} {} )", Z_UP),
    ]
    header = 'MD5Version 10 commandline "" numJoints 1 numMeshes 1 joints { "origin" -1 ( 0 0 0 ) ( 0 0 0 ) }'
    return "\n".join([header, *mesh, "}"])


def md3():
    parts = packed("<3i", CLOCKWISE) + bytes(32) + packed("<3hxx", [[64 * value for value in point] for point in Z_UP])
    surface = struct.pack("<4s64s10i", b"IDP3", b"t", 0, 1, 0, 4, 4, 108, 156, 156, 188, 220) + parts
    return struct.pack("<4si64s9i", b"IDP3", 15, b"t", 0, 1, 0, 1, 0, 108, 164, 164, 384) + bytes(56) + surface


def gltf():
    data = packed("<3f", POINTS) + packed("<3I", FACES)
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    bounds = {"min": [1, 0, 0], "max": [3, 3, 4]}
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", **bounds},
                {"bufferView": 0, "byteOffset": 48, "componentType": 5125, "count": 12, "type": "SCALAR"},
            ],
            "bufferViews": [{"buffer": 0, "byteLength": 96}],
            "buffers": [{"byteLength": 96, "uri": uri}],
        }
    )


def fbx():
    indices = each("{},{},{}", [(a, b, ~c) for a, b, c in FACES], ",")
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{
FBXVersion: 7400
}}
Objects: {{
Geometry: 1, "Geometry::t", "Mesh" {{
Vertices: *12 {{
a: {each("{},{},{}", POINTS, ",")}
}}
PolygonVertexIndex: *12 {{
a: {indices}
}}
}}
Model: 2, "Model::t", "Mesh" {{
Version: 232
}}
}}
Connections: {{
C: "OO",2,0
C: "OO",1,2
}}
"""


def collada():
    return f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p">
<float_array id="a" count="12">{each("{} {} {}", Z_UP)}</float_array>
<technique_common><accessor source="#a" count="4" stride="3">{each('<param name="{}" type="float"/>', "XYZ")}</accessor>
</technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="4"><input semantic="VERTEX" source="#v" offset="0"/><p>{each("{} {} {}", FACES)}</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node><instance_geometry url="#g"/></node></visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


def ply():
    header = "ply\nformat ascii 1.0\nelement vertex 4\n" + each("property float {}", "xyz")
    header += "\nelement face 4\nproperty list uchar int vertex_indices\nend_header\n"
    return header + each("{} {} {}\n", POINTS, "") + each("3 {} {} {}\n", FACES, "")


def stl():
    facets = [[value for index in face for value in Z_UP[index]] for face in FACES]
    return bytes(80) + struct.pack("<I", 4) + packed("<12x9fxx", facets)


def lwo():
    def chunk(kind, data):
        return kind + struct.pack(">I", len(data)) + data

    polygons = chunk(b"POLS", b"FACE" + packed(">4H", [(3, *face) for face in CLOCKWISE]))
    return chunk(b"FORM", b"LWO2" + chunk(b"LAYR", bytes(18)) + chunk(b"PNTS", packed(">3f", LEFT_HANDED)) + polygons)


def directx():
    points, faces = each("{};{};{};", LEFT_HANDED, ",\n"), each("3;{},{},{};", CLOCKWISE, ",\n")
    return f"xof 0303txt 0032\nMesh t {{\n4;\n{points};\n4;\n{faces};\n}}\n"


WRITERS = {
    "a.obj": obj,
    "one.wrl": vrml1,
    "two.wrl": vrml97,
    "a.ase": ase,
    "a.ice": ice,
    "a.3ds": three_ds,
    "a.md5mesh": md5,
    "a.md3": md3,
    "a.gltf": gltf,
    "a.fbx": fbx,
    "a.dae": collada,
    "a.ply": ply,
    "a.stl": stl,
    "a.lwo": lwo,
    "a.x": directx,
}


def canonical(points, faces):
    """Each triangle from its least corner on, which keeps its winding."""
    triangles = [[points[index] for index in face] for face in faces]
    return sorted(min(corners[start:] + corners[:start] for start in range(3)) for corners in triangles)


@pytest.mark.parametrize("name", WRITERS)
def test_cooks_to_the_same_triangles(name):
    kiln("export", cook(write(name, WRITERS[name]()), "--lods", "1"), "-o", "cooked.obj")
    lines = [line.split() for line in Path("cooked.obj").read_text().splitlines()]
    points = [tuple(round(float(word), 3) for word in line[1:4]) for line in lines if line[0] == "v"]
    faces = [[int(word.split("/")[0]) - 1 for word in line[1:]] for line in lines if line[0] == "f"]
    assert canonical(points, faces) == canonical(POINTS, FACES)
