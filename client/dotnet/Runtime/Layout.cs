#nullable enable
using System;
using System.Collections.Generic;

namespace Tickwire
{
    /// <summary>Learns where the numbers of an <see cref="IFlat"/> lie, by their paths in the game's type.</summary>
    public sealed unsafe class Layout
    {
        private readonly List<Native.Field> fields = new List<Native.Field>();
        private readonly NativeMemory memory;
        private readonly byte* origin;

        private Layout(NativeMemory memory, void* origin)
        {
            this.memory = memory;
            this.origin = (byte*)origin;
        }

        public void Add(string path, ref bool field) => Add(path, ref field, Native.Storage.Bool);
        public void Add(string path, ref sbyte field) => Add(path, ref field, Native.Storage.Int8);
        public void Add(string path, ref byte field) => Add(path, ref field, Native.Storage.UInt8);
        public void Add(string path, ref short field) => Add(path, ref field, Native.Storage.Int16);
        public void Add(string path, ref ushort field) => Add(path, ref field, Native.Storage.UInt16);
        public void Add(string path, ref int field) => Add(path, ref field, Native.Storage.Int32);
        public void Add(string path, ref uint field) => Add(path, ref field, Native.Storage.UInt32);
        public void Add(string path, ref long field) => Add(path, ref field, Native.Storage.Int64);
        public void Add(string path, ref ulong field) => Add(path, ref field, Native.Storage.UInt64);
        public void Add(string path, ref float field) => Add(path, ref field, Native.Storage.Float);
        public void Add(string path, ref double field) => Add(path, ref field, Native.Storage.Double);
        public void Add(string path, ref EntityId field) => Add(path, ref field, Native.Storage.UInt64);

        /// <summary>The enum's underlying type is int or long.</summary>
        public void Add<T>(string path, ref T field, EnumTable table) where T : unmanaged, Enum
        {
            if (sizeof(T) < sizeof(int)) throw new ArgumentException($"{typeof(T)} must be an enum of int or long");
            var writer = new ValueWriter();
            writer.Begin();
            foreach (var (name, number) in table.Enumerators) writer.Name(name).Write(number);
            writer.EndStruct();
            Add(path, ref field, sizeof(T) == sizeof(int) ? Native.Storage.Int32 : Native.Storage.Int64, writer.Finish(memory));
        }

        internal static Native.Layout Of<T>(NativeMemory memory) where T : unmanaged, IFlat
        {
            T sample = default;
            var layout = new Layout(memory, &sample);
            sample.Describe(layout);
            var fields = (Native.Field*)memory.Take(layout.fields.Count * sizeof(Native.Field));
            for (int i = 0; i < layout.fields.Count; i++) fields[i] = layout.fields[i];
            return new Native.Layout
            {
                Size = sizeof(Native.Layout),
                RowSize = sizeof(T),
                Fields = fields,
                FieldCount = layout.fields.Count,
                FieldSize = sizeof(Native.Field),
            };
        }

        // The library refuses a field that is no part of the sample, since its offset is out of range.
        private void Add<T>(string path, ref T field, Native.Storage type, Native.Node* enumerators = null) where T : unmanaged
        {
            fixed (T* place = &field)
            {
                nint offset = (nint)((byte*)place - origin);
                fields.Add(new Native.Field { Name = memory.Text(path), Type = type, Offset = offset, Enumerators = enumerators });
            }
        }
    }
}
