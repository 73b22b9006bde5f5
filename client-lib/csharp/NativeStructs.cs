// The structs that hold pointers, and so stay inside the binding.
using System;

#pragma warning disable 649 // The library writes these fields.

namespace Sward
{
    struct NativeEvent
    {
        public SceneEventType Type;
        public uint Surface;
        public Channel Channel;
        public TexelRect Texels;
        public uint Chunk, Species, First, Count, Total, Thinning;
        public ulong Bytes, Batch, Sequence;
        public IntPtr Error, Reply;
        public uint Mesh;
    }

    struct NativeReplicaOptions
    {
        public uint Size;
        public IntPtr Artist, OnEvent, User;
        public Flag Predict, Pulse;
    }

    struct NativeRuntimeOptions
    {
        public uint Size;
        public IntPtr Folder, Files;
        public Flag Fallback, FullCheck;
        public uint GpuStride;
        public IntPtr OnEvent, User;
    }

    struct NativeFiles
    {
        public IntPtr User, Open, Read, Close;
    }

    struct NativeModel
    {
        public uint VertexCount, TriangleCount;
        public IntPtr Vertices, Indices;
        public uint TextureWidth, TextureHeight;
        public IntPtr Texels;
    }
}
