namespace Sward
{
    /// <summary>A sward_event, which may be kept. sward/scene.h says which members each type has.</summary>
    public struct SceneEvent
    {
        readonly NativeEvent native;

        internal SceneEvent(ref NativeEvent from)
        {
            native = from;
            Error = SwardException.At(from.Error);
            Reply = Marshalling.TextAt(from.Reply);
        }

        public SceneEventType Type => native.Type;
        public uint Surface => native.Surface;
        public Channel Channel => native.Channel;
        public TexelRect Texels => native.Texels;
        public uint Chunk => native.Chunk;
        public uint Species => native.Species;
        public uint First => native.First;
        public uint Count => native.Count;
        public uint Total => native.Total;
        public uint Thinning => native.Thinning;
        public ulong Bytes => native.Bytes;
        public ulong Batch => native.Batch;
        public ulong Sequence => native.Sequence;
        public uint Mesh => native.Mesh;
        public SwardException Error { get; }

        /// <summary>A JSON object.</summary>
        public string Reply { get; }
    }
}
