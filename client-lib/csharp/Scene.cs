using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using static Sward.Marshalling;
using static Sward.Native;

namespace Sward
{
    /// <summary>A copy of a species' sward_model.</summary>
    public sealed class Model
    {
        public const uint Coarsest = 3;

        internal Model(NativeModel from)
        {
            Vertices = ArrayAt<ModelVertex>(from.Vertices, from.VertexCount);
            Indices = ArrayAt<ushort>(from.Indices, 3 * from.TriangleCount);
            TextureWidth = (int)from.TextureWidth;
            TextureHeight = (int)from.TextureHeight;
            Texels = BytesAt(from.Texels, 4L * TextureWidth * TextureHeight);
        }

        public ModelVertex[] Vertices { get; }
        public ushort[] Indices { get; }
        public int TextureWidth { get; }
        public int TextureHeight { get; }

        /// <summary>RGBA in sRGB, top row first; empty without a texture.</summary>
        public byte[] Texels { get; }
    }

    /// <summary>What a replica or a runtime holds of a level. Each member is the sward_scene_ function of its name, in
    /// sward/scene.h, sector.h or instances.h. An array that is filled may be longer than it needs to be.</summary>
    public sealed class Scene
    {
        /// <summary>In place of a surface's id, for a replica's strokes.</summary>
        public const uint EveryTerrain = 0;

        /// <summary>In place of a sector's id.</summary>
        public const uint EverySector = 0;

        readonly SceneOwner owner;
        IntPtr handle;

        internal Scene(SceneOwner owner) { this.owner = owner; }

        internal IntPtr Handle
        {
            get
            {
                _ = owner.Handle;
                return handle;
            }
            set => handle = value;
        }

        // --- Surfaces, species, presets, volumes and meshes ---

        public List<uint> Ids(Kind kind)
        {
            var ids = new List<uint>();
            for (uint id; (id = sward_scene_id(Handle, kind, (UIntPtr)ids.Count)) != 0;)
                ids.Add(id);
            return ids;
        }

        public uint Find(Kind kind, string name)
        {
            owner.Check(sward_scene_find(Handle, kind, Utf8(name, nameof(name)), out uint id, owner.Error));
            return id;
        }

        /// <summary>Null if there is no such thing.</summary>
        public string Name(Kind kind, uint id) => TextAt(sward_scene_name(Handle, kind, id));

        /// <summary>Up to three numbers; none if the setting is unknown or is "none".</summary>
        public double[] Setting(Kind kind, uint id, string name)
        {
            var numbers = new double[3];
            Array.Resize(ref numbers, sward_scene_setting(Handle, kind, id, Utf8(name, nameof(name)), numbers));
            return numbers;
        }

        public bool Bounds(uint surface, out Double3 low, out Double3 high) =>
            sward_scene_bounds(Handle, surface, out low, out high);

        public bool ChunkBounds(uint surface, uint chunk, out Double3 low, out Double3 high) =>
            sward_scene_chunk_bounds(Handle, surface, chunk, out low, out high);

        // --- Heights and maps ---

        public bool Grid(uint surface, Channel channel, out TexelGrid grid) =>
            sward_scene_grid(Handle, surface, channel, out grid);

        /// <summary>Fills an array of bytes; or for heights, of the type that Grid gives.</summary>
        public void ReadTexels(uint surface, Channel channel, TexelRect texels, Array samples)
        {
            Grid(surface, channel, out TexelGrid grid);
            NeedSamples(samples, texels, grid);
            using (var pin = new Pin(samples))
                owner.Check(sward_scene_read_texels(Handle, surface, channel, texels, pin.Address, owner.Error));
        }

        public void ReadHeights(uint surface, TexelRect samples, float[] metres)
        {
            NeedRoom(metres, samples.Area, nameof(metres));
            owner.Check(sward_scene_read_heights(Handle, surface, samples, metres, owner.Error));
        }

        public bool Ground(uint surface, double x, double z, out double y) =>
            sward_scene_ground(Handle, surface, x, z, out y);

        public uint PresetAt(uint surface, double x, double z) => sward_scene_preset_at(Handle, surface, x, z);

        // --- Blades ---

        public ulong BladeCount => sward_scene_blade_count(Handle);

        public string Content(uint surface)
        {
            var digits = new byte[33];
            sward_scene_content(Handle, surface, digits);
            return Encoding.ASCII.GetString(digits, 0, 32);
        }

        public void ReadBlades(uint surface, uint chunk, uint species, uint first, uint count, Blade[] records)
        {
            NeedRoom(records, count, nameof(records));
            owner.Check(sward_scene_read_blades(Handle, surface, chunk, species, first, count, records, owner.Error));
        }

        public void ReadInstances(uint surface, uint chunk, uint species, uint first, uint count, Instance[] instances)
        {
            NeedRoom(instances, count, nameof(instances));
            owner.Check(
                sward_scene_read_instances(Handle, surface, chunk, species, first, count, instances, owner.Error));
        }

        /// <summary>As sward_model_create.</summary>
        public Model CreateModel(uint species, uint coarseness)
        {
            owner.Check(sward_model_create(Handle, species, coarseness, out IntPtr model, owner.Error));
            try
            {
                return new Model(Marshal.PtrToStructure<NativeModel>(model));
            }
            finally
            {
                sward_model_destroy(model);
            }
        }

        // --- Sectors ---

        public bool IsSector(uint surface) => sward_scene_is_sector(Handle, surface);

        public bool Mesh(uint id, out SectorMesh mesh)
        {
            mesh = new SectorMesh { Size = SizeOf<SectorMesh>() };
            return sward_scene_mesh(Handle, id, ref mesh);
        }

        public void ReadMesh(uint id, out MeshVertex[] vertices, out uint[] indices)
        {
            Mesh(id, out SectorMesh mesh);
            vertices = new MeshVertex[mesh.VertexCount];
            indices = new uint[3L * mesh.TriangleCount];
            owner.Check(sward_scene_read_mesh(Handle, id, vertices, indices, owner.Error));
        }

        /// <summary>RGBA in sRGB, top row first.</summary>
        public byte[] ReadImage(uint mesh, uint image, out TexelGrid grid)
        {
            owner.Check(sward_scene_read_image(Handle, mesh, image, out grid, null, owner.Error));
            var texels = new byte[4L * grid.Width * grid.Height];
            owner.Check(sward_scene_read_image(Handle, mesh, image, out grid, texels, owner.Error));
            return texels;
        }

        public double Enrichment(uint sector, Double3 centre, double radiusM) =>
            sward_scene_enrichment(Handle, sector, ref centre, radiusM);

        public bool Cast(uint sector, Double3 from, Double3 direction, double reachM, out Hit hit)
        {
            hit = new Hit { Size = SizeOf<Hit>() };
            return sward_scene_cast(Handle, sector, ref from, ref direction, reachM, ref hit);
        }
    }
}
