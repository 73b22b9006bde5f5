using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using Sward;
using static Program;

/// <summary>A game.</summary>
static class Baked
{
    public static void Load(string folder)
    {
        long announced = 0, streamed = 0;
        using (var runtime = new Runtime(folder, (scene, told) => announced += told.Count, RuntimeOptions.FullCheck))
        {
            if (!runtime.State.Ready)
            {
                Expect(Thrown<SwardException>(() => runtime.Load(Area.Everywhere)).Message.Contains(runtime.Message));
                Report(runtime.State.Bake, runtime.Message);
                return;
            }
            runtime.Load(Area.Around(100, -40, 99, mostChunks: 1));
            Expect(runtime.State.ChunksRead == 1 && runtime.State.ChunksLeft == 3);
            runtime.Load(Area.Everywhere);
            Report(Content(runtime.Scene), announced);

            IntPtr room = Marshal.AllocHGlobal((int)runtime.State.BakedBlades * Marshal.SizeOf<Blade>());
            Run first = default(Run);
            runtime.Stream(Area.Everywhere, (ref Run run) => {
                first = streamed == 0 ? run : first;
                return room + (int)((streamed += run.Count) - run.Count) * Marshal.SizeOf<Blade>();
            });
            var instances = new Instance[1];
            runtime.Scene.ReadInstances(first.Surface, first.Chunk, first.Species, 0, 1, instances);
            Expect(streamed == announced && Marshal.PtrToStructure<Blade>(room).Root.Equals(instances[0].Position));
            Marshal.FreeHGlobal(room);
            Thrown<InvalidOperationException>(() => runtime.Stream(Area.Everywhere, (ref Run run) => {
                runtime.Dispose();
                return IntPtr.Zero;
            }));
            Model model = runtime.Scene.CreateModel(first.Species, 2);
            Expect(model.Indices.Length == 9 && model.Vertices[model.Indices.Max()].Position.Y > 0);
            LayFootprints(runtime);
        }
    }

    static void LayFootprints(Runtime runtime)
    {
        ulong all = runtime.Scene.BladeCount;
        Footprint half = Footprint.Rectangle(116, -28, 16, 24);
        foreach (FootprintShape shape in Enum.GetValues(typeof(FootprintShape)))
        {
            half.Shape = shape;
            half.MaskWidth = half.MaskHeight = 1;
            ulong id = runtime.Lay(half, new double[] { -16, -12, 16, -12, 16, 12 }, new byte[] { 255 });
            Expect(Math.Abs((double)runtime.Scene.BladeCount / all - 0.5) < 0.05);
            runtime.Lift(id);
            Expect(runtime.Scene.BladeCount == all);
        }
    }

    public static void LoadFromStreams(string folder)
    {
        var files = Directory.GetFiles(folder, "*", SearchOption.AllDirectories)
            .ToDictionary(path => path.Substring(folder.Length + 1), File.ReadAllBytes);
        var opened = new List<Stream>();
        using (var runtime = new Runtime(name => {
                   opened.Add(files.ContainsKey(name) ? new MemoryStream(files[name]) : null);
                   return opened.Last();
               }))
        {
            GC.Collect();
            runtime.Load(Area.Everywhere);
            Report(Content(runtime.Scene), runtime.Scene.BladeCount);
        }
        Expect(opened.All(stream => stream == null || !stream.CanRead));
        using (var runtime = new Runtime(name => null))
            Expect(runtime.State.Bake == BakeState.MissingBake);
        string failure = Thrown<SwardException>(() => {
            using (var runtime = new Runtime(name => throw new IOException("no disc " + new string('草', 400))))
                runtime.Load(Area.Everywhere);
        }).Message;
        Expect(failure.Contains("no disc 草") && !failure.Contains("\ufffd"));
    }

    public static void PaintSector(string folder)
    {
        using (var runtime = new Runtime(folder))
        {
            Scene scene = runtime.Scene;
            runtime.Load(Area.Everywhere);
            uint sector = scene.Find(Kind.Surface, "s"), box = scene.Find(Kind.Mesh, "box");
            Expect(scene.IsSector(sector) && scene.Bounds(sector, out Double3 low, out _) && Math.Round(low.X) == 9);
            Expect(scene.Mesh(box, out SectorMesh mesh) && mesh.Arrived && Math.Round(mesh.AreaM2) == 24);
            Expect(scene.ChunkBounds(sector, mesh.FirstChunk, out _, out Double3 high) && high.X < 11.1);
            scene.ReadMesh(box, out MeshVertex[] vertices, out uint[] indices);
            Expect(indices.Length == 36 && vertices.Max(vertex => vertex.Position.Y) == 2);
            Expect(scene.ReadImage(box, vertices[0].Image, out TexelGrid grid)[0] == 200 && grid.Width == 2);
            Expect(scene.Cast(sector, new Double3(10, 9, -6), new Double3(0, -1, 0), 99, out Hit hit));
            Expect(hit.Mesh == box && hit.Position.Y == 4);

            byte[] untouched = runtime.SaveMask();
            runtime.Paint(sector, Eraser(1.5f), new StrokePoint(10, 4, -6));
            Expect(scene.Enrichment(sector, hit.Position, 0.5) == 0);
            Report(Content(scene), scene.BladeCount);
            Expect(runtime.RestoreMask(untouched) == 0 && scene.Enrichment(sector, hit.Position, 0.5) == 1);
        }
    }
}
